@tool
class_name GestureGhost
extends Control
## Shows a player what to draw: a gesture that draws itself from a dot at its start, over and over.

const Bridge := preload("gesture_bridge.gd")
const Ink := preload("ink.gd")
const REST := 0.6  # how long the finished gesture stays before it restarts, as a share of `seconds`

@export var gesture := "":
	set(value):
		gesture = value
		_stale = true
## The GestureBridge whose pack has the gesture. If it is empty, the first in the tree is used.
@export var bridge: Node:
	set(value):
		bridge = value
		_stale = true
@export var color := Color("78dcff")
## The colour of the part that is not drawn yet.
@export var outline_color := Color("2c4a66")
@export var width := 4.0
## How long it takes to draw. With 0 it keeps still.
@export var seconds := 1.2

var _strokes: Array[PackedVector2Array] = []
var _stale := true
var _age := 0.0


func _init() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE
	resized.connect(refresh)


func _get_minimum_size() -> Vector2:
	return Vector2(32, 32)


func _process(delta: float) -> void:
	if not is_visible_in_tree():
		return
	var found := bridge if is_instance_valid(bridge) else get_tree().get_first_node_in_group(Bridge.GROUP)
	if _stale and found:
		_stale = false
		_age = 0.0
		_strokes = Ink.fit(found.strokes_of(gesture), Rect2(Vector2.ZERO, size).grow(-width * 1.5))
		if not found.example_recorded.is_connected(_on_example_recorded):
			found.example_recorded.connect(_on_example_recorded)
		queue_redraw()
	if seconds > 0 and not Engine.is_editor_hint():
		_age += delta
		queue_redraw()


func _draw() -> void:
	if _strokes.is_empty():
		return
	var still := seconds <= 0 or Engine.is_editor_hint()
	var share := 1.0 if still else smoothstep(0, 1, fmod(_age / seconds, 1 + REST))
	var drawn := Ink.begun(_strokes, share) if share < 1 else _strokes
	if share < 1:
		Ink.draw(self, _strokes, outline_color, width)
	Ink.draw(self, drawn, color, width)
	Ink.dot(self, _strokes[0][0], width * 1.3, color)
	if share < 1:
		Ink.dot(self, drawn[-1][-1], width, color.lerp(Color.WHITE, 0.8))


## Looks the gesture up again, as after a change of pack.
func refresh() -> void:
	_stale = true


func _on_example_recorded(_gesture: String, _examples: int) -> void:
	refresh()
