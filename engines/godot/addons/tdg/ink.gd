@tool
extends RefCounted
## Draws strokes, for the ghost and the dock.


## The strokes, scaled and moved to fill an area.
static func fit(strokes: Array[PackedVector2Array], area: Rect2) -> Array[PackedVector2Array]:
	var fitted: Array[PackedVector2Array] = []
	if strokes.is_empty():
		return fitted
	var box := Rect2(strokes[0][0], Vector2.ZERO)
	for stroke in strokes:
		for point in stroke:
			box = box.expand(point)
	var scale := minf(area.size.x / maxf(box.size.x, 1e-9), area.size.y / maxf(box.size.y, 1e-9))
	var move := Transform2D(0, Vector2.ONE * scale, 0, area.get_center() - box.get_center() * scale)
	for stroke in strokes:
		fitted.append(move * stroke)
	return fitted


## The start of the strokes, up to [param share] of their total length.
static func begun(strokes: Array[PackedVector2Array], share: float) -> Array[PackedVector2Array]:
	var left := 0.0
	for stroke in strokes:
		for i in range(1, stroke.size()):
			left += stroke[i].distance_to(stroke[i - 1]) * share
	var parts: Array[PackedVector2Array] = []
	for stroke in strokes:
		for i in range(1, stroke.size()):
			var step := stroke[i].distance_to(stroke[i - 1])
			if step > left:
				parts.append(stroke.slice(0, i) + PackedVector2Array([stroke[i - 1].move_toward(stroke[i], left)]))
				return parts
			left -= step
		parts.append(stroke)
	return parts


## Draws lines with round ends and corners. The colour should be opaque, as the pieces overlap.
static func draw(canvas: CanvasItem, strokes: Array[PackedVector2Array], color: Color, width: float) -> void:
	for stroke in strokes:
		var first := 0
		for i in range(1, stroke.size()):
			# A polyline gets thin at a sharp corner, so a new one starts at each turn of over 0.6 radians.
			var last := i == stroke.size() - 1
			if last or absf((stroke[i] - stroke[i - 1]).angle_to(stroke[i + 1] - stroke[i])) > 0.6:
				canvas.draw_polyline(stroke.slice(first, i + 1), color, width, true)
				dot(canvas, stroke[i], width / 2, color)
				first = i
		if stroke:
			dot(canvas, stroke[0], width / 2, color)


static func dot(canvas: CanvasItem, place: Vector2, radius: float, color: Color) -> void:
	canvas.draw_circle(place, radius, color, true, -1, true)
