extends SceneTree
## Plays a GestureBridge through Godot's own input, on a scripted clock. A test extends it with `play`.

const Bridge := preload("res://addons/tdg/gesture_bridge.gd")
const STAR := [Vector2(19, 95), Vector2(50, 0), Vector2(81, 95), Vector2(0, 36), Vector2(100, 36), Vector2(19, 95)]
const HOOK := [Vector2(0, 0), Vector2(100, 0), Vector2(100, 100), Vector2(60, 60)]

var bridge: Node
var now := 0.0
var heard := []


func _initialize() -> void:
	await process_frame
	if DisplayServer.get_name() == "headless":
		root.size = Vector2i(1024, 1024)
		root.content_scale_mode = Window.CONTENT_SCALE_MODE_DISABLED
	root.notify_mouse_entered()
	await play()
	say(heard)
	quit()


func play() -> void:
	pass


func say(value: Variant) -> void:
	print("said ", JSON.stringify(value, "", false, true))


func open(properties := {}, parent: Node = root) -> void:
	bridge = Bridge.new()
	bridge.clock = func(): return now
	for property in properties:
		bridge.set(property, properties[property])
	for each: Dictionary in bridge.get_script().get_script_signal_list():
		if each.name != "pointer_moved":
			bridge.connect(each.name, hear.bind(each.name))
	parent.add_child(bridge)


func hear(...args: Array) -> void:
	heard.append([args.pop_back()] + args.map(func(each): return [each.x, each.y] if each is Vector2 else each))


func wait(seconds: float) -> void:
	for _frame in ceili(seconds * 60):
		await process_frame
		now += 1.0 / 60


func along(corners: Array) -> Array:
	var places := []
	for i in corners.size() - 1:
		for step in 12:
			places.append(corners[i].lerp(corners[i + 1], step / 11.0))
	return places


## A finger of -1 is the mouse.
func press(place: Vector2, pressed: bool, finger := -1, canceled := false) -> void:
	var event: InputEvent = InputEventMouseButton.new() if finger < 0 else InputEventScreenTouch.new()
	event.set("button_index" if finger < 0 else "index", MOUSE_BUTTON_LEFT if finger < 0 else finger)
	event.position = place
	event.pressed = pressed
	event.canceled = canceled
	send(event)


func move(place: Vector2, held := true, finger := -1, relative := Vector2.ZERO) -> void:
	var event: InputEvent = InputEventMouseMotion.new() if finger < 0 else InputEventScreenDrag.new()
	event.set("button_mask" if finger < 0 else "index", int(held) if finger < 0 else finger)
	event.position = place
	event.relative = relative
	send(event)


func send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	Input.flush_buffered_events()


## Presses and draws, three times as large and from (200, 200). It returns where it has got to.
func trace(corners: Array, finger := -1) -> Vector2:
	var places := along(corners.map(func(corner): return corner * 3 + Vector2(200, 200)))
	if finger < 0:
		move(places[0], false)
	press(places[0], true, finger)
	for place in places:
		move(place, true, finger)
		await wait(0.01)
	return places[-1]


func draw(corners: Array, finger := -1) -> void:
	press(await trace(corners, finger), false, finger)
	await wait(1)


func add(node: Node, parent: Node = root) -> Node:
	parent.add_child(node)
	return node
