extends Node2D
## Wisps drift towards the lantern. Draw the shape that one carries, and it is gone.

const Wisp := preload("wisp.gd")
const SHAPES := ["v", "circle", "caret", "zigzag", "triangle", "check", "square", "x", "heart", "star"]
const LANTERN := Vector2(576, 400)
const FLAME := Color("ffd166")
const LIVES := 3

var score := 0
var lives := LIVES

var _until_next := 0.0
var _time := 0.0
var _flare := 0.0
var _glow := Wisp.glow_texture()


func _process(delta: float) -> void:
	_time += delta
	_flare = move_toward(_flare, 0, delta * 2)
	_until_next -= delta
	if lives > 0 and _until_next <= 0:
		_until_next = maxf(2.4 - score * 0.05, 0.9)
		add_wisp(SHAPES.slice(0, 3 + floori(score / 3.0)).pick_random(), randf_range(-PI - 0.1, 0.1), 640)
	for wisp: Wisp in get_tree().get_nodes_in_group(&"wisps"):
		wisp.position = wisp.position.move_toward(LANTERN, delta * (55 + score * 1.5))
		if wisp.position.distance_to(LANTERN) < 50:
			lives = maxi(lives - 1, 0)
			wisp.burst(Color("ef6f7b"))
	$Score.text = str(score)
	$Words.text = "Hold the button and draw a wisp's shape." if lives else "The light is out. Draw a circle to light it again."
	queue_redraw()


func _draw() -> void:
	var stars := RandomNumberGenerator.new()
	stars.seed = 3
	for i in 90:
		var place := Vector2(stars.randf() * 1152, stars.randf() * 480)
		draw_circle(place, stars.randf_range(0.5, 1.4), Color(1, 1, 1, 0.3 + 0.2 * sin(_time + i)), true, -1, true)
	for hill in 3:
		var outline := PackedVector2Array([Vector2(1152, 648), Vector2(0, 648)])
		for x in range(0, 1153, 12):
			outline.append(Vector2(x, 470 + hill * 42 + 26 * sin(x / (210.0 - hill * 30) + hill * 2.2)))
		draw_colored_polygon(outline, Color("18203f").darkened(hill * 0.22))
	var reach := (110 + 90 * lives + 80 * _flare) * (1 + 0.03 * sin(_time * 7)) * signf(lives)
	draw_texture_rect(_glow, Rect2(LANTERN, Vector2.ZERO).grow(reach), false, Color(FLAME, 0.5))
	var iron := Color("090b18")
	draw_rect(Rect2(LANTERN + Vector2(-4, 30), Vector2(8, 150)), iron)
	draw_colored_polygon(_about([-24, -28, 24, -28, 16, 28, -16, 28]), FLAME.darkened(0.75 - 0.25 * lives))
	draw_polyline(_about([-24, -28, -16, 28, 16, 28, 24, -28]), iron, 4, true)
	draw_colored_polygon(_about([-32, -27, 0, -52, 32, -27]), iron)
	draw_polyline(_about([-32, -27, 0, -52, 32, -27]), iron, 2, true)
	for life in lives:
		draw_circle(Vector2(1110 - 34 * life, 44), 10, FLAME, true, -1, true)


func add_wisp(gesture: String, angle: float, distance: float) -> void:
	var wisp := Wisp.new(gesture)
	wisp.position = LANTERN + Vector2.from_angle(angle) * Vector2(distance, distance * 0.75)
	add_child(wisp)


func _on_gesture_recognized(gesture: String, _confidence: float, _center: Vector2, _source: String) -> void:
	if lives == 0:
		if gesture == "circle":
			get_tree().reload_current_scene()
		return
	for wisp: Wisp in get_tree().get_nodes_in_group(&"wisps"):
		if wisp.gesture == gesture:
			score += 1
			_flare = 1
			wisp.burst(FLAME)


func _about(corners: Array) -> PackedVector2Array:
	return range(0, corners.size(), 2).map(func(i): return LANTERN + Vector2(corners[i], corners[i + 1]))
