extends SceneTree
## Prints the seconds that a GestureBridge takes to start, and then in each frame of a stream.

const Bridge := preload("res://addons/tdg/gesture_bridge.gd")

var now := 0.0


func _initialize() -> void:
	await process_frame
	var bridge := Bridge.new()
	bridge.mode = Bridge.Mode.CONTINUOUS
	bridge.clock = func(): return now
	var began := Time.get_ticks_usec()
	root.add_child(bridge)
	var costs := [(Time.get_ticks_usec() - began) / 1e6 if bridge.connected else NAN]
	bridge.set_process(false)
	for line in FileAccess.get_file_as_string("res://stream.txt").split("\n", false):
		var sample := line.split_floats(" ")
		var event := InputEventMouseMotion.new()
		event.position = Vector2(sample[1], sample[2])
		now = sample[0]
		began = Time.get_ticks_usec()
		root.push_input(event)
		bridge._process(0)
		costs.append((Time.get_ticks_usec() - began) / 1e6)
	print(JSON.stringify(costs))
	quit()
