@tool
extends Control
## Where the dock's gestures are drawn. It gives its strokes to a session.

const Ink := preload("../ink.gd")
const Session := preload("../core/session.gd")

var session: Session
var hint := ""
## A faint example behind the drawing.
var guide: Array[PackedVector2Array] = []

var _strokes: Array[PackedVector2Array] = []
var _pressed := false
## The colour that shows the drawing's result, or null before there is one.
var _verdict: Variant = null


func _init() -> void:
	custom_minimum_size.y = 170 * EditorInterface.get_editor_scale()
	size_flags_vertical = SIZE_EXPAND_FILL
	focus_mode = FOCUS_CLICK
	mouse_default_cursor_shape = CURSOR_CROSS
	clip_contents = true


func _process(_delta: float) -> void:
	if session.connected:
		session.update(Time.get_ticks_usec() / 1e6)


func _gui_input(event: InputEvent) -> void:
	var button: bool = event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT
	if button and event.pressed and session.connected and session.dimensions == 2:
		if _verdict != null:
			clear()
		_pressed = true
		_strokes.append(PackedVector2Array())
		session.begin_stroke("mouse")
	if _pressed and (button or event is InputEventMouseMotion):
		if _strokes[-1].is_empty() or _strokes[-1][-1] != event.position:
			_strokes[-1].append(event.position)
		session.send_point("mouse", [event.position.x, event.position.y], Time.get_ticks_usec() / 1e6)
		queue_redraw()
	if _pressed and button and not event.pressed:
		_pressed = false
		session.end_stroke("mouse")


func _draw() -> void:
	var unit := EditorInterface.get_editor_scale()
	var ground := get_theme_color(&"base_color", &"Editor").darkened(0.3)
	var faint := ground.lerp(get_theme_color(&"font_color", &"Editor"), 0.16)
	var paper := StyleBoxFlat.new()
	paper.bg_color = ground
	paper.set_corner_radius_all(roundi(6 * unit))
	draw_style_box(paper, Rect2(Vector2.ZERO, size))
	for x in range(roundi(fmod(size.x / 2, 24 * unit)), int(size.x), roundi(24 * unit)):
		for y in range(roundi(18 * unit), int(size.y - 30 * unit), roundi(24 * unit)):
			draw_rect(Rect2(x, y, unit, unit).grow(unit / 2), faint)
	if _strokes.is_empty():
		var margin := minf(size.x, size.y) * 0.22
		Ink.draw(self, Ink.fit(guide, Rect2(Vector2.ZERO, size).grow(-margin)), faint, 4 * unit)
		var font := get_theme_font(&"font", &"Label")
		var ink := get_theme_color(&"font_placeholder_color", &"Editor")
		var text_size := get_theme_font_size(&"font_size", &"Label")
		draw_string(font, Vector2(0, size.y - 12 * unit), hint, HORIZONTAL_ALIGNMENT_CENTER, size.x, text_size, ink)
	else:
		var color: Color = get_theme_color(&"accent_color", &"Editor") if _verdict == null else _verdict
		Ink.draw(self, _strokes, color, 3 * unit)
		Ink.dot(self, _strokes[0][0], 5 * unit, color)


## Colours the drawing. The next stroke begins a new one.
func judge(color: Color) -> void:
	if _pressed:
		_strokes = _strokes.slice(-1)
	else:
		_verdict = color
	queue_redraw()


func clear() -> void:
	_strokes = _strokes.slice(-1) if _pressed else _strokes.slice(0, 0)
	_verdict = null
	queue_redraw()
