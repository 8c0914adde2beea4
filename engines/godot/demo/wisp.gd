extends Node2D
## A ball of mist that carries a GestureGhost.

const Ghost := preload("res://addons/tdg/gesture_ghost.gd")
const MIST := Color("7b6cff")

var gesture: String

var _glow := glow_texture()
var _body := Node2D.new()


static func glow_texture() -> GradientTexture2D:
	var texture := GradientTexture2D.new()
	texture.gradient = Gradient.new()
	texture.gradient.offsets = [0, 0.35, 0.7, 1]
	texture.gradient.colors = [1, 0.4, 0.08, 0].map(func(alpha): return Color(1, 1, 1, alpha))
	texture.fill = GradientTexture2D.FILL_RADIAL
	texture.fill_from = Vector2(0.5, 0.5)
	texture.fill_to = Vector2(1, 0.5)
	texture.width = 256
	texture.height = 256
	return texture


func _init(its_gesture: String) -> void:
	gesture = its_gesture
	add_to_group(&"wisps")
	_body.draw.connect(_draw_body)
	add_child(_body)
	var ghost := Ghost.new()
	ghost.gesture = gesture
	ghost.size = Vector2(60, 60)
	ghost.position = -ghost.size / 2
	ghost.width = 3
	ghost.outline_color = Color("4a4f96")
	_body.add_child(ghost)


func _process(_delta: float) -> void:
	_body.position.y = 6 * sin(Time.get_ticks_msec() / 400.0 + position.x / 90)


func burst(color: Color) -> void:
	remove_from_group(&"wisps")
	var sparks := CPUParticles2D.new()
	sparks.one_shot = true
	sparks.explosiveness = 1
	sparks.amount = 36
	sparks.lifetime = 0.7
	sparks.spread = 180
	sparks.gravity = Vector2(0, 160)
	sparks.initial_velocity_min = 60
	sparks.initial_velocity_max = 240
	sparks.texture = _glow
	sparks.scale_amount_min = 0.04
	sparks.scale_amount_max = 0.1
	sparks.color_ramp = Gradient.new()
	sparks.color_ramp.colors = [color, Color(color, 0)]
	sparks.finished.connect(queue_free)
	add_child(sparks)
	var tween := create_tween().set_parallel()
	tween.tween_property(_body, "scale", Vector2.ONE * 1.6, 0.25)
	tween.tween_property(_body, "modulate:a", 0.0, 0.25)


func _draw_body() -> void:
	_body.draw_texture_rect(_glow, Rect2().grow(110), false, MIST)
	_body.draw_circle(Vector2.ZERO, 44, Color("171a3d"), true, -1, true)
	_body.draw_arc(Vector2.ZERO, 44, 0, TAU, 64, MIST.lightened(0.2), 1.5, true)
