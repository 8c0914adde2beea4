extends SceneTree
## Plays the script of interfaces.py. Prints the seconds that a GestureBridge takes to start, and then in each frame.

const Bridge := preload("res://addons/tdg/gesture_bridge.gd")
enum { HOVER, PRESS, MOVE, RELEASE }

var now := 0.0


func _initialize() -> void:
	await process_frame
	var asked := OS.get_cmdline_user_args()
	var bridge := Bridge.new()
	bridge.mode = Bridge.Mode.STROKES if "drawn" in asked else Bridge.Mode.CONTINUOUS
	bridge.watch = "progress" in asked
	bridge.clock = func(): return now
	if "confirm" in asked:
		bridge.gesture_recognized.connect(func(gesture, _sure, _center, source): bridge.confirm(gesture, source))
	var began := Time.get_ticks_usec()
	root.add_child(bridge)
	var costs := [(Time.get_ticks_usec() - began) / 1e6 if bridge.connected else NAN]
	bridge.set_process(false)
	for line in FileAccess.get_file_as_string("res://script.txt").split("\n", false):
		var row := line.split_floats(" ")
		var event := _event(int(row[0]))
		event.position = Vector2(row[2], row[3])
		now = row[1]
		began = Time.get_ticks_usec()
		if row[0] == PRESS and "teach" in asked:
			bridge.record_example("taught")
		root.push_input(event)
		bridge._process(0)
		costs.append((Time.get_ticks_usec() - began) / 1e6)
	print(JSON.stringify(costs))
	quit()


func _event(action: int) -> InputEventMouse:
	if action in [HOVER, MOVE]:
		var motion := InputEventMouseMotion.new()
		motion.button_mask = MOUSE_BUTTON_MASK_LEFT if action == MOVE else 0
		return motion
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = action == PRESS
	return click
