extends SceneTree
## Plays the demo scene through Godot's own input, and prints each signal.

const STAR: Array[Vector2] = [Vector2(19, 95), Vector2(50, 0), Vector2(81, 95), Vector2(0, 36), Vector2(100, 36), Vector2(19, 95)]
const HOOK: Array[Vector2] = [Vector2(0, 0), Vector2(100, 0), Vector2(100, 100), Vector2(60, 60)]

var bridge: Node
var scene: Node


func _initialize() -> void:
	Engine.max_fps = 120
	root.size = Vector2i(800, 600)
	await open("town")
	bridge.request_gestures()
	print("listed ", (await bridge.gestures_listed).size())
	await draw(STAR, false)
	await heard()
	bridge.watch = true
	var furthest := {}
	bridge.gesture_progressed.connect(func(gesture, share, _source): furthest[gesture] = share)
	bridge.weigh({"star": 1.5, "house": 1})
	await draw(STAR, true)
	bridge.gesture_measured.connect(func(_gesture, size, _angle, _speed, _neatness): print("size ", snappedi(size, 100)), CONNECT_ONE_SHOT)
	await heard()
	await create_timer(0.1).timeout
	print("progress ", furthest["star"] > 0.7)
	bridge.enable_only(["house"])
	await draw(STAR, false)
	print("rejected ", await bridge.stroke_rejected)
	bridge.enable_all()
	bridge.record_example("火 a+b")
	await draw(HOOK, false)
	print("recorded ", await bridge.example_recorded)
	await draw(HOOK, false)
	await heard()

	scene.free()  # a reloaded scene binds the same ports again
	await open("res://wand.yaml")
	var wand := Node3D.new()
	wand.name = "wand"
	scene.add_child(wand)
	bridge.tracked = wand
	bridge.mode = 1
	for place in along(STAR):
		wand.position = Vector3(place.x, place.y, 0) / 100
		await process_frame
	await heard()
	scene.free()
	quit()


func open(pack: String) -> void:
	scene = load("res://demo/demo.tscn").instantiate()
	bridge = scene.get_node("GestureBridge")
	bridge.pack = pack
	bridge.bridge_port = int(OS.get_environment("BRIDGE_PORT"))
	bridge.reply_port = int(OS.get_environment("REPLY_PORT"))
	root.add_child(scene)
	print("connected ", await bridge.connection_changed)
	await create_timer(0.2).timeout


func heard() -> void:
	var args: Array = await bridge.gesture_recognized
	print("gesture ", args[0], " from ", args[3])
	await process_frame  # a node cannot be freed from inside its own signal


func along(corners: Array[Vector2]) -> Array[Vector2]:
	var places: Array[Vector2] = []
	for i in corners.size() - 1:
		for step in 17:
			places.append(corners[i].lerp(corners[i + 1], step / 16.0) * 3 + Vector2(200, 200))
	return places


func draw(corners: Array[Vector2], touch: bool) -> void:
	var places := along(corners)
	press(places[0], touch, true)
	for place in places:
		var motion: InputEvent = InputEventScreenDrag.new() if touch else InputEventMouseMotion.new()
		motion.position = place
		if not touch:
			motion.button_mask = MOUSE_BUTTON_MASK_LEFT
		Input.parse_input_event(motion)
		await process_frame
	press(places[-1], touch, false)


func press(place: Vector2, touch: bool, pressed: bool) -> void:
	var event: InputEvent = InputEventScreenTouch.new() if touch else InputEventMouseButton.new()
	event.position = place
	event.pressed = pressed
	if not touch:
		event.button_index = MOUSE_BUTTON_LEFT
	Input.parse_input_event(event)
