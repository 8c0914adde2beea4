class_name GestureTrail
extends CanvasLayer
## Draws a glowing trail behind the mouse and each finger. It flares for a gesture, and dims for a miss.

const Bridge := preload("gesture_bridge.gd")
const GLOW := 3.0  # the glow's radius, in line widths
const TAPER := 20.0  # the length over which a line grows to its full width, in line widths
# Seconds for which a finished stroke waits for its result. The core waits up to 1.5 for another stroke.
const LONGEST_WAIT := 1.6
# With no button, the trail is made of short lines, so that its oldest end can fade first.
const PIECE_SECONDS := 0.04  # how much movement goes into one of them
const STREAM_SECONDS := 0.6  # how long one stays before it fades

## The GestureBridge to follow. If it is empty, the first in the tree is used.
@export var bridge: Node
@export var color := Color("78dcff")
@export var recognized_color := Color("ffd166")
@export var rejected_color := Color("ef6f7b")
@export_range(1, 40, 0.5, "or_greater") var width := 7.0
@export var fade_seconds := 0.6

## The line that each source is drawing.
var _open := {}
## Lines that have ended, but have not yet been recognised or rejected.
var _ended: Array[Line] = []
var _dab := _round_texture([0, 0.6, 1], [1, 1, 0])
var _haze := _round_texture([0, 0.4, 1], [0.2, 0.07, 0])


## A line of round dots, called dabs. They are drawn once and never redrawn, so
## a long line costs no more in a frame than a short one.
class Line extends Node2D:
	var source := ""
	var tip := Vector2.ZERO
	var dabs := 0
	## When it began, and later when it ended.
	var since := 0.0
	var glow := Node2D.new()


func _ready() -> void:
	bridge = bridge if bridge else get_tree().get_first_node_in_group(Bridge.GROUP)
	if not bridge:
		push_warning("GestureTrail needs a GestureBridge in the scene.")
		return
	bridge.pointer_moved.connect(_extend)
	bridge.gesture_recognized.connect(func(_gesture, _confidence, _center, _source): _judge(true))
	bridge.stroke_rejected.connect(func(_source): _judge(false))
	bridge.example_recorded.connect(func(_gesture, examples): _judge(examples > 0))


func _process(_delta: float) -> void:
	if not is_instance_valid(bridge):
		return
	var now: float = bridge.clock.call()
	var streaming: bool = bridge.mode == Bridge.Mode.CONTINUOUS
	for line: Line in _open.values():
		if not bridge.is_drawing(line.source) and not (streaming and now - line.since < 4 * PIECE_SECONDS):
			_end(line)
	while _ended and now - _ended[0].since > (STREAM_SECONDS if streaming else LONGEST_WAIT):
		_fade(_ended.pop_front())


func _extend(place: Vector2, source: String) -> void:
	var line: Line = _open.get(source)
	if not line:
		line = _begin(source, place, 0)
	elif not bridge.is_drawing(source) and bridge.clock.call() - line.since > PIECE_SECONDS:
		_end(line)
		line = _begin(source, line.tip, line.dabs)
	# The first redraw of a new node would wipe what had been added before it.
	_add_dabs.call_deferred(line, place)


func _add_dabs(line: Line, place: Vector2) -> void:
	var step := width / 5
	for _i in mini(floori(line.tip.distance_to(place) / step), 2000):
		line.tip = line.tip.move_toward(place, step)
		line.dabs += 1
		var thickness := width * lerpf(0.35, 1, smoothstep(0, TAPER * width, line.dabs * step))
		var spot := Rect2(line.tip, Vector2.ZERO)
		_dab.draw_rect(line.get_canvas_item(), spot.grow(thickness * 0.6), false)
		if line.dabs % 3 == 0:
			_haze.draw_rect(line.glow.get_canvas_item(), spot.grow(thickness * GLOW), false)


## Colours every line that has ended, since one drawing may have several strokes or fingers.
func _judge(recognized: bool) -> void:
	for line: Line in _open.values():
		if not bridge.is_drawing(line.source):
			_end(line)
	for line in _ended:
		line.modulate = recognized_color if recognized else rejected_color
		line.glow.modulate.a = 2.2 if recognized else 0.0
		_fade(line)
	_ended.clear()


func _begin(source: String, tip: Vector2, dabs: int) -> Line:
	var line := Line.new()
	line.source = source
	line.tip = tip
	line.dabs = dabs
	line.since = bridge.clock.call()
	line.modulate = color
	line.glow.show_behind_parent = true
	line.add_child(line.glow)
	add_child(line)
	_open[source] = line
	return line


func _end(line: Line) -> void:
	_open.erase(line.source)
	line.since = bridge.clock.call()
	_ended.append(line)


func _fade(line: Line) -> void:
	var tween := line.create_tween().set_trans(Tween.TRANS_QUAD).set_ease(Tween.EASE_OUT)
	tween.tween_interval(fade_seconds * 0.2)
	tween.tween_property(line, "modulate:a", 0.0, fade_seconds * 0.8)
	tween.tween_callback(line.queue_free)


static func _round_texture(offsets: Array, alphas: Array) -> GradientTexture2D:
	var texture := GradientTexture2D.new()
	texture.gradient = Gradient.new()
	texture.gradient.offsets = offsets
	texture.gradient.colors = alphas.map(func(alpha): return Color(1, 1, 1, alpha))
	texture.fill = GradientTexture2D.FILL_RADIAL
	texture.fill_from = Vector2(0.5, 0.5)
	texture.fill_to = Vector2(1, 0.5)
	return texture
