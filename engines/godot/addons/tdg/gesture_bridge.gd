class_name GestureBridge
extends Node
## Sends mouse, touch or a Node3D's motion to `tdg bridge`, and emits the gestures that it finds.

## [param center] is in viewport pixels, or the x and y of a tracked node.
signal gesture_recognized(gesture: String, confidence: float, center: Vector2, source: String)
## A stroke was no gesture.
signal stroke_rejected(source: String)
## With [member watch], follows each gesture. [param angle] is in degrees, and [param neatness] 0 to 1.
signal gesture_measured(gesture: String, size: float, angle: float, speed: float, neatness: float)
## With [member watch]: the likeliest gesture under way, and how far along it is. "" when none is.
signal gesture_progressed(gesture: String, share: float, source: String)
## A press that did not move, once no second tap has followed it.
signal tapped(position: Vector2, source: String)
signal double_tapped(position: Vector2, source: String)
## Comes while the press is still held.
signal long_pressed(position: Vector2, source: String)
signal connection_changed(connected: bool)
## Answers [method request_gestures].
signal gestures_listed(gestures: PackedStringArray)
## Answers [method record_example]. [param examples] is 0 if the stroke could not be used.
signal example_recorded(gesture: String, examples: int)

enum Mode {
	STROKES,  ## A gesture is what is drawn while the left button, a finger or the action is held.
	CONTINUOUS,  ## Gestures are spotted in all movement.
	MANUAL,  ## Nothing is sent but what you send.
}

const Osc := preload("osc.gd")
const BridgeProcess := preload("bridge_process.gd")
const PING_MSEC := 500
const SILENCE_MSEC := 2000

## A pack file, such as res://spells.yaml, or the name of a built-in pack.
@export var pack := "town"
@export var mode := Mode.STROKES
## If set, this node's position is sent instead of the mouse and touch.
@export var tracked: Node3D
## The input action that is held to draw with the tracked node.
@export var draw_action := &""
## Emit [signal gesture_progressed] and [signal gesture_measured].
@export var watch := false:
	set(value):
		watch = value
		_send("/tdg/watch", [int(value)])
@export_group("Bridge")
## Turn this off to run `tdg bridge` yourself.
@export var start_bridge := true
@export var host := "127.0.0.1"
@export_range(1, 65535) var bridge_port := 9000
@export_range(1, 65535) var reply_port := 9001

var connected := false
var bridge_version := ""

var _udp := PacketPeerUDP.new()
var _process_handle := BridgeProcess.new()
var _captured_place := Vector2.ZERO
var _drawing := {}
var _selection: Array = ["/tdg/enable", []]
var _names := {}
var _run := -1
var _pinged := -PING_MSEC
var _heard := 0


func _enter_tree() -> void:
	process_mode = PROCESS_MODE_ALWAYS  # or the bridge would take a paused game for a crashed one
	var local := host == "localhost" or host.begins_with("127.")
	if _udp.bind(reply_port, "127.0.0.1" if local else "*", 1 << 20) != OK:
		push_error("GestureBridge cannot listen on port %d. Is another one running?" % reply_port)
		return
	_udp.set_dest_address(IP.resolve_hostname(host, IP.TYPE_IPV4), bridge_port)
	if start_bridge and not _process_handle.start(pack, bridge_port, reply_port):
		push_error("GestureBridge cannot start tdg. Run `tdg engine install godot` in this project.")


func _exit_tree() -> void:
	_cancel_strokes()
	_process_handle.stop()
	_udp.close()
	_set_connected(false)


func _notification(what: int) -> void:
	if what == NOTIFICATION_APPLICATION_FOCUS_OUT:
		_cancel_strokes()
	elif what == NOTIFICATION_WM_MOUSE_EXIT and mode == Mode.CONTINUOUS:
		_send("/tdg/leave", ["mouse"])


func _process(_delta: float) -> void:
	while _udp.is_bound() and _udp.get_available_packet_count() > 0:
		_receive(Osc.decode(_udp.get_packet()))
	var now := Time.get_ticks_msec()
	if now - _pinged >= PING_MSEC:
		_pinged = now
		_send("/tdg/ping", [])
	if connected and now - _heard > SILENCE_MSEC:
		_set_connected(false)
		if start_bridge and not _process_handle.is_running():
			_process_handle.start(pack, bridge_port, reply_port)
	if is_instance_valid(tracked) and mode != Mode.MANUAL and not get_tree().paused:
		var source := String(tracked.name)
		if mode == Mode.STROKES and draw_action:
			_hold(source, Input.is_action_pressed(draw_action))
		var place := tracked.global_position
		_move(source, [place.x, place.y, place.z])


func _unhandled_input(event: InputEvent) -> void:
	# Godot mirrors touch as a mouse, and the mouse as touch. The copies are left out.
	if tracked or mode == Mode.MANUAL or event.device == InputEvent.DEVICE_ID_EMULATION:
		return
	if get_tree().paused:
		_cancel_strokes()
	elif event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT:
		if event.pressed and mode == Mode.STROKES:
			_captured_place = event.position
		_press("mouse", _captured_place if _is_captured() else event.position, event.pressed)
	elif event is InputEventMouseMotion:
		if not event.button_mask & MOUSE_BUTTON_MASK_LEFT:  # a control may have taken the release
			_hold("mouse", false)
		# A captured mouse stays in the middle of the window, and only says how far it has moved.
		_captured_place = _captured_place + event.relative if _is_captured() else event.position
		_move("mouse", [_captured_place.x, _captured_place.y])
	elif event is InputEventScreenTouch:
		_press("touch %d" % event.index, event.position, event.pressed)
	elif event is InputEventScreenDrag:
		_move("touch %d" % event.index, [event.position.x, event.position.y])


func begin_stroke(source: String) -> void:
	_drawing[source] = true
	_send("/tdg/stroke/begin", [source])


## Sends a point of any dimension. Outside a stroke, it is continuous input.
func send_point(source: String, point: PackedFloat32Array) -> void:
	_send("/tdg/point", [source, Time.get_ticks_msec() & 0x7FFFFFFF] + Array(point))


func end_stroke(source: String) -> void:
	_drawing.erase(source)
	_send("/tdg/stroke/end", [source])


## Looks only for these gestures. The choice outlasts a restart of the bridge.
func enable_only(gestures: PackedStringArray) -> void:
	_select("/tdg/disable" if gestures.is_empty() else "/tdg/enable", Array(gestures))


## Looks only for the keys. A weight of 2 accepts twice the usual score, and 0.5 half.
func weigh(weights: Dictionary) -> void:
	var args := []
	for gesture: String in weights:
		args.append_array([gesture, float(weights[gesture])])
	_select("/tdg/disable" if args.is_empty() else "/tdg/enable", args)


## Says that the source's last attempt was meant as [param gesture], to learn the player's style.
func confirm(gesture: String, source: String) -> void:
	_send("/tdg/confirm", [gesture, source])


## Says by how many degrees a player has turned. Call it every frame, or at least every 30 s.
func orient(source: String, heading: float, mirrored := false) -> void:
	_send("/tdg/player", [source, heading, int(mirrored)])


## Says where a source's player is and which way they face, before each of its points.
func move_body(source: String, place: Vector3, heading: float) -> void:
	_send("/tdg/body", [source, heading, place.x, place.y, place.z])


func enable_all() -> void:
	_select("/tdg/enable", [])


func request_gestures() -> void:
	_names.clear()
	_send("/tdg/list", [])


## Makes the next drawing an example of [param gesture], which may be a new one.
func record_example(gesture: String) -> void:
	_send("/tdg/record", [gesture])


## Forgets the recorded examples of [param gesture]. Those in the pack stay.
func forget_examples(gesture: String) -> void:
	_send("/tdg/forget", [gesture])


func _press(source: String, place: Vector2, pressed: bool) -> void:
	if mode == Mode.STROKES and pressed:
		begin_stroke(source)
	_move(source, [place.x, place.y])
	if not pressed:
		_hold(source, false)
		if mode == Mode.CONTINUOUS and source != "mouse":
			_send("/tdg/leave", [source])


func _is_captured() -> bool:
	return Input.mouse_mode == Input.MOUSE_MODE_CAPTURED


func _hold(source: String, held: bool) -> void:
	if held and not _drawing.has(source):
		begin_stroke(source)
	elif not held and _drawing.has(source):
		end_stroke(source)


func _move(source: String, point: PackedFloat32Array) -> void:
	if mode == Mode.CONTINUOUS or _drawing.has(source):
		send_point(source, point)


func _cancel_strokes() -> void:
	for source: String in _drawing:
		_send("/tdg/leave", [source])
	_drawing.clear()


func _select(address: String, args: Array) -> void:
	_selection = [address, args]
	_send(address, args)


func _send(address: String, args: Array) -> void:
	if _udp.is_bound():
		_udp.put_packet(Osc.encode(address, args))


func _receive(message: Array) -> void:
	match message:
		["/tdg/gesture", ",sifsfff", var gesture, _, var confidence, var source, _, var x, var y]:
			gesture_recognized.emit(gesture, confidence, Vector2(x, y), source)
		["/tdg/detail", ",ssffff", var gesture, _, var size, var angle, var speed, var neatness]:
			gesture_measured.emit(gesture, size, angle, speed, neatness)
		["/tdg/progress", ",si", var source, _]:
			gesture_progressed.emit("", 0.0, source)
		["/tdg/progress", _, var source, _, var gesture, var share, ..]:
			gesture_progressed.emit(gesture, share, source)
		["/tdg/rejected", ",ssf", var source, _, _]:
			stroke_rejected.emit(source)
		["/tdg/tap", ",sff", var source, var x, var y]:
			tapped.emit(Vector2(x, y), source)
		["/tdg/double_tap", ",sff", var source, var x, var y]:
			double_tapped.emit(Vector2(x, y), source)
		["/tdg/long_press", ",sff", var source, var x, var y]:
			long_pressed.emit(Vector2(x, y), source)
		["/tdg/takeover", ",sss", _, _, var words]:
			push_warning("GestureBridge: " + words)
		["/tdg/recorded", ",si", var gesture, var examples]:
			example_recorded.emit(gesture, examples)
		["/tdg/error", ",ss", _, var words]:
			push_warning("GestureBridge: " + words)
		["/tdg/name", ",siii", var gesture, var id, var total, _]:
			_names[id] = gesture
			if _names.size() == total:
				gestures_listed.emit(PackedStringArray(range(total).map(_name_of)))
		["/tdg/pong", ",siiii", var version, _, var run, _, _]:
			bridge_version = version
			_heard = Time.get_ticks_msec()
			if run != _run:  # a new bridge knows nothing of our choices
				_run = run
				_send(_selection[0], _selection[1])
				_send("/tdg/watch", [int(watch)])
			_set_connected(true)


func _name_of(id: int) -> String:
	return _names.get(id, "")


func _set_connected(now_connected: bool) -> void:
	if connected != now_connected:
		connected = now_connected
		connection_changed.emit(connected)
