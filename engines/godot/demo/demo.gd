extends Node2D
## Draw with the mouse or a finger, and the gesture's name floats up.

@onready var _trail: Line2D = $Trail
@onready var _status: Label = $Status


func _input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed:
		_trail.clear_points()
	elif event is InputEventMouseMotion and event.button_mask & MOUSE_BUTTON_MASK_LEFT:
		_trail.add_point(event.position)


func _on_connection_changed(connected: bool) -> void:
	if connected:
		$GestureBridge.request_gestures()
	else:
		_status.text = "The bridge has stopped."


func _on_gestures_listed(gestures: PackedStringArray) -> void:
	_status.text = "Hold the button and draw: " + ", ".join(gestures)


func _on_gesture_recognized(gesture: String, confidence: float, center: Vector2, _source: String) -> void:
	var word := Label.new()
	word.text = "%s %d%%" % [gesture, confidence * 100]
	word.add_theme_font_size_override("font_size", 44)
	word.modulate = Color.GOLD
	add_child(word)
	word.position = center - word.get_minimum_size() / 2
	var rise := create_tween().set_parallel()
	rise.tween_property(word, "position:y", word.position.y - 90, 1.5)
	rise.tween_property(word, "modulate:a", 0.0, 1.5).set_trans(Tween.TRANS_EXPO)
	rise.chain().tween_callback(word.queue_free)
