@tool
class_name GestureBridge
extends Node
## Finds gestures in mouse, touch or a Node3D's motion, and emits a signal for each.

## [param center] is in viewport pixels, or the x and y of a tracked node.
signal gesture_recognized(gesture: String, confidence: float, center: Vector2, source: String)
## A stroke matched no gesture.
signal stroke_rejected(source: String)
## If [member watch] is on, this comes after each gesture. [param angle] is in degrees, and [param neatness] 0 to 1.
signal gesture_measured(gesture: String, size: float, angle: float, speed: float, neatness: float)
## If [member watch] is on: the gesture most likely being made, or "", and how much of it is done, 0 to 1.
signal gesture_progressed(gesture: String, share: float, source: String)
## A press that did not move, once no second tap has followed it.
signal tapped(position: Vector2, source: String)
signal double_tapped(position: Vector2, source: String)
## Comes while the press is still held.
signal long_pressed(position: Vector2, source: String)
signal connection_changed(connected: bool)
## Answers [method request_gestures].
signal gestures_listed(gestures: PackedStringArray)
## Answers [method record_example]. [param examples] is 0 if the drawing could not be used.
signal example_recorded(gesture: String, examples: int)
## Something is set up wrongly, or could not be done. It is logged as a warning too.
signal trouble(message: String)
## Each point that is taken from the mouse or a finger, for drawing a trail.
signal pointer_moved(position: Vector2, source: String)

enum Mode {
	STROKES,  ## A gesture is what is drawn while the left button, a finger or the action is held.
	CONTINUOUS,  ## Gestures are spotted in all movement.
	MANUAL,  ## Only the points that you give to [method send_point] are used.
}

const GROUP := &"gesture_bridges"
const Client := preload("remote/client.gd")
const InGame := preload("core/in_game.gd")
const Mistakes := preload("mistakes.gd")
const PackFile := preload("core/pack_file.gd")
const Pointers := preload("input/pointers.gd")
const Tracking := preload("input/tracking.gd")

## A JSON pack, or a built-in one: shapes, swipes, swipes8, town or lemarchand.
## If it is empty, res://gestures.json is used, or town if there is no such file.
@export var pack := "":
	set(value):
		pack = value
		if _link is InGame:
			_link.open(PackFile.path_of(pack))
		_look_for_mistakes()
@export var mode := Mode.STROKES:
	set(value):
		mode = value
		cancel()
		_look_for_mistakes()
## If set, this node is followed instead of the mouse and touch.
@export var tracked: Node3D:
	set(value):
		tracked = value
		cancel()
		_look_for_mistakes()
## The player's body, such as an XROrigin3D. With it, gestures can be made while walking and turning.
@export var reference: Node3D:
	set(value):
		reference = value
		if _is_ready() and is_instance_valid(tracked) and not value:
			_link.move_body(tracked.name, [], 0.0)
		_look_for_mistakes()
## The input action, or an XR controller's own button, that is held to draw with the tracked node.
## If it is empty, an XR controller's trigger draws.
@export var draw_action := &"":
	set(value):
		draw_action = value
		_look_for_mistakes()
## Emit [signal gesture_progressed] and [signal gesture_measured].
@export var watch := false:
	set(value):
		watch = value
		if _link:
			_link.watch = value
## The most time to take in a frame. It is read as the node enters the tree.
@export_range(0.05, 10, 0.05, "or_greater", "suffix:ms") var budget_ms := 1.0
@export_group("Bridge")
## Recognise in this game. Turn it off to get gestures over OSC, from `tdg bridge` or a pygame game.
@export var start_bridge := true:
	set(value):
		start_bridge = value
		_look_for_mistakes()
@export var host := "127.0.0.1"
@export_range(1, 65535) var bridge_port := 9000
@export_range(1, 65535) var reply_port := 9001

## Whether gestures can be recognised.
var connected: bool:
	get:
		return _link != null and _link.connected
var bridge_version: String:
	get:
		return _link.version if connected else ""
## Gives the time in seconds. Replace it to play input back faster than real time.
var clock := func() -> float: return Time.get_ticks_usec() / 1e6

## What does the recognising: an InGame, or a Client for OSC. It is null outside a running game's tree.
var _link: RefCounted
var _pointers := Pointers.new(self)
var _drawing := {}
var _weights: Variant = null
var _told_connected := false
var _unchecked := true
var _logged := {}


func _enter_tree() -> void:
	add_to_group(GROUP)
	if Engine.is_editor_hint():
		return
	if start_bridge:
		_link = InGame.new(budget_ms, mode != Mode.MANUAL)
		_link.open(PackFile.path_of(pack))
	else:
		_link = Client.new(host, bridge_port, reply_port)
	_link.watch = watch
	_select(_weights)
	_unchecked = true
	get_tree().process_frame.connect(_update_while_paused)


func _exit_tree() -> void:
	if not _link:
		return
	get_tree().process_frame.disconnect(_update_while_paused)
	cancel()
	_link = null
	_tell_connection()


func _notification(what: int) -> void:
	if what in [NOTIFICATION_APPLICATION_FOCUS_OUT, NOTIFICATION_APPLICATION_PAUSED, NOTIFICATION_PAUSED]:
		cancel()
	elif what == NOTIFICATION_WM_MOUSE_EXIT and mode == Mode.CONTINUOUS:
		leave("mouse")


func _get_configuration_warnings() -> PackedStringArray:
	return Mistakes.of(self, 0)


# _input runs before the controls, any of which may stop an event, as a ColorRect does by default.
func _input(event: InputEvent) -> void:
	if mode != Mode.MANUAL and not tracked and _is_ready() and _link.dimensions in [0, 2]:
		_pointers.handle(event, _wants_strokes())


func _process(_delta: float) -> void:
	if not _link:
		return
	if is_instance_valid(tracked) and mode != Mode.MANUAL and _is_ready() and tracked.is_inside_tree():
		if _link.dimensions == 0 or _link.dimensions in Tracking.DIMENSIONS:
			Tracking.follow(self, _link.dimensions, _wants_strokes())
	_update()


func begin_stroke(source: String) -> void:
	if _is_ready():
		_drawing[source] = true
		_link.begin_stroke(source)


## Sends an array of as many numbers as the pack's points have. Outside a stroke, it is continuous input.
func send_point(source: String, point: Variant) -> void:
	if _is_ready():
		_link.send_point(source, Array(point), clock.call())


func end_stroke(source: String) -> void:
	if _drawing.erase(source):
		_link.end_stroke(source)


func is_drawing(source: String) -> bool:
	return _drawing.has(source)


## Says that a source has gone. Its stroke is dropped, and no gesture spans the gap.
func leave(source: String) -> void:
	_drawing.erase(source)
	if _is_ready():
		_link.leave(source)


## Drops whatever is half drawn. Pausing and losing focus do so too.
func cancel() -> void:
	_pointers.cancel()
	for source: String in _drawing.keys():
		leave(source)
	if _is_ready():
		_link.drop_drawings()


## Looks only for these gestures.
func enable_only(gestures: PackedStringArray) -> void:
	var weights := {}
	for gesture in gestures:
		weights[gesture] = 1.0
	_select(weights)


## Looks only for the gestures that are its keys. A weight above 1 is more forgiving, and below 1 stricter.
func weigh(weights: Dictionary) -> void:
	_select(weights.duplicate())


func enable_all() -> void:
	_select(null)


## Says that the source's last attempt was meant as [param gesture], to learn the player's style.
func confirm(gesture: String, source: String) -> void:
	if _is_ready():
		_link.confirm(gesture, source)


## Says by how many degrees a player has turned. For the tracked node, pass [member Node3D.rotation_degrees].y.
func orient(source: String, heading: float, mirrored := false) -> void:
	if _is_ready():
		var is_tracked := is_instance_valid(tracked) and tracked.name == source
		_link.orient(source, -heading if is_tracked else heading, mirrored)


## Says where a source's player is and which way they face, in the same axes as their points.
## Call it before each [method send_point].
func move_body(source: String, place: Vector3, heading: float) -> void:
	if _is_ready():
		_link.move_body(source, [place.x, place.y, place.z].slice(0, 2 if _link.dimensions == 2 else 3), heading)


func request_gestures() -> void:
	if _is_ready():
		_link.request_gestures()


## Makes the next drawing an example of [param gesture], which may be a new one. "" cancels that.
func record_example(gesture: String) -> void:
	if _is_ready():
		_link.record_example(gesture)


## Forgets the recorded examples of [param gesture]. Those in the pack stay.
func forget_examples(gesture: String) -> void:
	if _is_ready():
		_link.forget_examples(gesture)


## The strokes of a gesture's first example, with y down, for showing a player what to draw.
func strokes_of(gesture: String) -> Array[PackedVector2Array]:
	if not _link is InGame:
		return PackFile.read(PackFile.path_of(pack)).strokes_of(gesture)
	return (_link.pack if _link.pack.examples.has(gesture) else _link.recorded).strokes_of(gesture)


## A Client counts as ready even before the bridge has answered it.
func _is_ready() -> bool:
	return _link != null and (_link.connected or _link is Client)


## An example is drawn with a button, whatever the mode.
func _wants_strokes() -> bool:
	return mode == Mode.STROKES or not _link.recording.is_empty()


func _select(weights: Variant) -> void:
	_weights = weights
	if _is_ready():
		_link.select(weights)


func _update_while_paused() -> void:
	if not can_process():
		_update()


func _update() -> void:
	var link := _link  # a listener may take this node out of the tree
	if _is_ready():
		link.update(clock.call())
	if _unchecked:
		_unchecked = false
		var opened: bool = not link is InGame or link.path == PackFile.path_of(pack)
		for mistake in Mistakes.of(self, link.dimensions if opened else 0):
			link.news.append([&"trouble", mistake])
	_tell_connection()
	while link.news:
		var message: Array = link.news.pop_front()
		if message[0] == &"trouble":
			_log(message[1])
		callv(&"emit_signal", message)


func _tell_connection() -> void:
	if connected != _told_connected:
		_told_connected = connected
		connection_changed.emit(connected)


## Logs each message only once, since a mistake is often repeated in every frame.
func _log(message: String) -> void:
	if not _logged.has(message) and _logged.size() < 100:
		_logged[message] = true
		push_warning("GestureBridge: " + message)


func _look_for_mistakes() -> void:
	_unchecked = true
	update_configuration_warnings()
