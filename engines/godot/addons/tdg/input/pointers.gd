@tool
extends RefCounted
## Turns the mouse and touches into a GestureBridge's strokes and streams. It takes no event from anyone.

## Controls that the player drags. A press on one starts no stroke.
const DRAGGED := ["Slider", "ScrollBar", "LineEdit", "TextEdit", "ItemList", "Tree", "GraphEdit", "SplitContainer"]

var _bridge: Node
## For each press that began on a button and is still on it, that button and the places so far.
var _on_buttons := {}
var _mouse := Vector2.ZERO
var _was_captured := false


func _init(bridge: Node) -> void:
	_bridge = bridge


## With [param strokes], only what is drawn while pressed counts.
func handle(event: InputEvent, strokes: bool) -> void:
	# Godot mirrors touch as a mouse, and the mouse as touch. The copies are left out.
	if event.device == InputEvent.DEVICE_ID_EMULATION:
		return
	if event is InputEventMouseMotion:
		if not event.button_mask & MOUSE_BUTTON_MASK_LEFT:  # another window may have taken the release
			_lift("mouse")
		var captured := Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
		if captured != _was_captured and not strokes:  # the mouse's position is about to jump
			_bridge.leave("mouse")
		_was_captured = captured
		# A captured mouse stays in the middle of the window, and only says how far it has moved.
		_mouse = _mouse + event.relative if captured else event.position
		_move("mouse", _mouse, strokes)
	elif event is InputEventScreenDrag:
		_move("touch %d" % event.index, event.position, strokes)
	elif event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT:
		if Input.mouse_mode != Input.MOUSE_MODE_CAPTURED or (event.pressed and strokes):
			_mouse = event.position
		_press("mouse", _mouse, event, strokes)
	elif event is InputEventScreenTouch:
		_press("touch %d" % event.index, event.position, event, strokes)


func cancel() -> void:
	_on_buttons.clear()


func _press(source: String, place: Vector2, event: InputEvent, strokes: bool) -> void:
	_on_buttons.erase(source)
	if event.is_canceled():  # the system has taken the touch, as for a swipe from the screen's edge
		_bridge.leave(source)
		return
	if event.is_pressed() and strokes:
		var control := _bridge.get_viewport().gui_get_hovered_control()
		control = control if control and _covers(control, place) else null
		if control is BaseButton:
			_on_buttons[source] = [control, PackedVector2Array()]
		elif not (control and DRAGGED.any(control.is_class)):
			_bridge.begin_stroke(source)
	_move(source, place, strokes)
	if not event.is_pressed():
		_lift(source)
		if not strokes and source != "mouse":
			_bridge.leave(source)


func _move(source: String, place: Vector2, strokes: bool) -> void:
	if _on_buttons.has(source):
		var button: Variant = _on_buttons[source][0]
		var places: PackedVector2Array = _on_buttons[source][1]
		if is_instance_valid(button) and _covers(button, place):
			places.append(place)
			return
		_on_buttons.erase(source)  # it left the button, so it may be a gesture
		_bridge.begin_stroke(source)
		for earlier in places:
			_move(source, earlier, strokes)
	if not strokes or _bridge.is_drawing(source):
		# The core takes only whole numbers for pixels. With fractions, a tap that slides could be a swipe.
		_bridge.send_point(source, [roundf(place.x), roundf(place.y)])
		_bridge.pointer_moved.emit(place, source)


func _lift(source: String) -> void:
	_on_buttons.erase(source)
	if _bridge.is_drawing(source):
		_bridge.end_stroke(source)


static func _covers(control: Control, place: Vector2) -> bool:
	var local := control.get_global_transform_with_canvas().affine_inverse() * place
	return Rect2(Vector2.ZERO, control.size).has_point(local)
