@tool
extends Button
## A button with a picture of a gesture, and a caption under it.

const Ink := preload("../ink.gd")

var _strokes: Array[PackedVector2Array]
var _caption: String


func _init(strokes: Array[PackedVector2Array], caption: String, side: float) -> void:
	_strokes = strokes
	_caption = caption
	custom_minimum_size = Vector2(side, side + (12 if caption else 0)) * EditorInterface.get_editor_scale()
	focus_mode = FOCUS_NONE


func _draw() -> void:
	var unit := EditorInterface.get_editor_scale()
	var color := get_theme_color(&"accent_color" if button_pressed else &"font_color", &"Editor")
	color = get_theme_color(&"base_color", &"Editor").lerp(Color(color, 1), color.a)
	var fitted := Ink.fit(_strokes, Rect2(0, 0, size.x, size.x).grow(-size.x * 0.22))
	Ink.draw(self, fitted, color, 1.2 * unit)
	if fitted:
		Ink.dot(self, fitted[0][0], 2.5 * unit, color)
	var line := TextLine.new()
	line.add_string(_caption, get_theme_font(&"font", &"Label"), roundi(12 * unit))
	line.width = size.x - 4
	line.alignment = HORIZONTAL_ALIGNMENT_CENTER
	line.draw(get_canvas_item(), Vector2(2, size.x - 8 * unit), color)
