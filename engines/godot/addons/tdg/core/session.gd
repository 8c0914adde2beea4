@tool
extends RefCounted
## The core's session, with names in place of numbers. remote/client.gd does the same over OSC.

const TDG := preload("constants.gd")
const PackFile := preload("pack_file.gd")
const EXTENSION := "res://addons/tdg/core/tdg.gdextension"
const PROGRESS_INTERVAL := 1.0 / 30  # seconds between progress signals, as from `tdg bridge`
const STALLED := 2.0  # seconds without a point, after which a source reports no progress
const TAPS := {
	TDG.EVENT_TAP: &"tapped", TDG.EVENT_DOUBLE_TAP: &"double_tapped", TDG.EVENT_LONG_PRESS: &"long_pressed"
}
const ERRORS := {
	TDG.ERROR_ARGUMENT: "A name or a number is out of its range.",
	TDG.ERROR_MEMORY: "There is not enough memory.",
	TDG.ERROR_LIMIT: "That is more than the limits in the manual allow.",
	TDG.ERROR_ORDER: "There is nothing to do that with.",
	TDG.ERROR_NO_MOVEMENT: "An example has no movement.",
	TDG.ERROR_CANNOT_TURN: "The pack's points are not in a plane or in space.",
}

## Signals for the GestureBridge to emit. Each is an array of the signal's name and its arguments.
var news := []
var connected := false
var dimensions := 0
var watch := false
## Whether a new pack, or a confirmed attempt, has yet to take effect.
var learning := false
## Called with the samples of each drawing that [method record] asked for. They are empty for a click.
var on_example := Callable()
## If set, it is called with the samples of every other drawing.
var on_drawing := Callable()

var _core: RefCounted
var _device := ""
var _y_up := false
var _names := PackedStringArray()
var _weights: Variant = null
var _numbers := {}
var _sources := {}
var _last_number := 0
## While watching: when each source last gave a point, and whether it had made any progress.
var _moving := {}
var _progress_told := 0.0
var _generation := 0


static func is_available() -> bool:
	# A project that the editor has never opened does not know of the extension.
	if not ClassDB.class_exists(&"TDGCore") and FileAccess.file_exists(EXTENSION):
		GDExtensionManager.load_extension(EXTENSION)
	return ClassDB.class_exists(&"TDGCore")


## Starts learning the first pack, plus the examples of the others. The old pack is used until that is done.
func swap(packs: Array[PackFile], budget_ms: float) -> void:
	var pack := packs[0]
	var axes: int = packs.map(func(each): return each.dimensions).max()
	axes = axes if axes else 2 if pack.document.device == "pointer" else 3
	var fresh: bool = _core == null or pack.document.device != _device or axes != dimensions
	if fresh and not _open(pack.document.device, axes, budget_ms):
		return
	_y_up = axes == 2 and pack.document.y_axis == "up"
	learning = _upload(packs) or learning
	if fresh:
		hurry()
		connected = _generation > 0


func hurry() -> void:
	while learning:
		_read_events()
		_check(_core.hurry(INF), "Could not learn the pack.")
		_follow_learning()


## Does a frame's work.
func update(now: float) -> void:
	var waiting: int = _core.update(now, 0.0)
	if learning:
		_follow_learning()
	if waiting and _check(waiting, "Could not recognise."):
		_read_events()
	if watch and now - _progress_told >= PROGRESS_INTERVAL:
		_tell_progress(now)


func begin_stroke(source: String) -> void:
	_check(_core.begin_stroke(_number(source), source.begins_with("touch ")), "Could not begin a stroke.")


func send_point(source: String, point: PackedFloat64Array, now: float) -> void:
	if point.size() != dimensions:
		_complain("The pack's points have %d coordinates, but %s has %d." % [dimensions, source, point.size()])
		return
	if _y_up and _is_on_screen(source):
		point = [point[0], -point[1]]
	_check(_core.push(_number(source), now, point), "Could not take a point.")
	if watch:
		_moving.get_or_add(source, [now, false])[0] = now


func end_stroke(source: String) -> void:
	_core.end_stroke(_number(source), false)


func leave(source: String) -> void:
	_core.end_source(_number(source))


func drop_drawings() -> void:
	_core.drop_drawings()


## Takes a Dictionary of weights, or null for all gestures.
func select(weights: Variant) -> void:
	_weights = weights
	var listed := PackedFloat64Array()
	for gesture in _names if weights != null else PackedStringArray():
		listed.append(weights.get(gesture, 0.0))
	_check(_core.enable(listed, _names.size()), "A weight must be 0, or from 0.01 to 100.")


func confirm(gesture: String, source: String) -> void:
	learning = _check(_core.confirm_last(_text(gesture), _number(source)), "Could not confirm.") or learning


func orient(source: String, heading: float, mirrored: bool) -> void:
	_check(_core.orient(_number(source), heading, mirrored), "Could not orient %s." % source)


func move_body(source: String, place: PackedFloat64Array, heading: float) -> void:
	_check(_core.move_body(_number(source), place, heading), "Could not move the body of %s." % source)


func record(on: bool) -> void:
	_core.record(on)


## The gesture and the confidence of each match for some samples, the best first.
func rank(samples: Dictionary) -> Array[Dictionary]:
	var matches: Array[Dictionary] = []
	for index: int in _core.rank(0, samples.points, samples.count, samples.breaks, samples.breaks.size()):
		var found := {}
		_core.ranked(index, found)
		matches.append({"gesture": _names[found.gesture], "confidence": found.confidence})
	return matches


func _open(device: String, axes: int, budget_ms: float) -> bool:
	var core: RefCounted = ClassDB.instantiate(&"TDGCore")
	var config := {}
	var code: int = core.defaults(config, PackFile.constant("DEVICE_", device), axes)
	config.merge({"budget": budget_ms / 1000, "sources": 4}, true)
	if not _check(code if code else core.open_session(config), "A %s cannot have %d coordinates." % [device, axes]):
		return false
	_core = core
	_device = device
	dimensions = axes
	_names = []
	_generation = 0
	return true


func _upload(packs: Array[PackFile]) -> bool:
	var gestures := {}
	for pack in packs:
		for gesture: String in pack.examples:
			gestures.get_or_add(gesture, []).append_array(pack.examples[gesture])
	_core.begin_pack(PackFile.constant("BETA_", packs[0].document.get("strictness", "normal")))
	for gesture: String in gestures:
		var code: int = _core.add_gesture(_text(gesture), _flags(packs[0].options_of(gesture)))
		for each: Dictionary in gestures[gesture]:
			code = code if code else _core.add_example(each.points, each.times, each.count, each.breaks, each.breaks.size())
		if not _check(code, "Could not learn “%s”." % gesture):
			return false
	for each: Dictionary in packs[0].ordinary:
		_check(_core.add_ordinary(each.points, each.times, each.count), "Could not learn ordinary movement.")
	return _check(_core.swap(), "A gesture has no examples.")


func _follow_learning() -> void:
	var stats := {}
	_core.get_stats(stats)
	learning = stats.learning
	if stats.generation == _generation:
		return
	_generation = stats.generation
	var text := PackedByteArray()
	text.resize(TDG.MOST_NAME_BYTES + 1)
	_names = []
	for gesture: int in _core.gesture_count():
		_names.append(text.slice(0, _core.gesture_name(gesture, text, text.size())).get_string_from_utf8())
	select(_weights)


func _read_events() -> void:
	var event := {}
	var how := {}
	var examples := []
	while _core.next_event(event) > 0:
		var source: String = _sources.get(event.source, "")
		_core.measure_event(how)
		var center := Vector2(how.x, -how.y if _y_up and _is_on_screen(source) else how.y)
		if event.kind == TDG.EVENT_GESTURE:
			news.append([&"gesture_recognized", _names[event.gesture], event.confidence, center, source])
			if watch:
				news.append([&"gesture_measured", _names[event.gesture], how.size, how.angle, how.speed, how.neatness])
		elif event.kind == TDG.EVENT_NO_GESTURE:
			news.append([&"stroke_rejected", source])
		elif event.kind in TAPS:
			news.append([TAPS[event.kind], center, source])
		elif event.kind in [TDG.EVENT_EXAMPLE, TDG.EVENT_NO_EXAMPLE]:
			examples.append(_samples(event) if event.kind == TDG.EVENT_EXAMPLE else {})
		else:
			_complain("The clock must give seconds.")
		if on_drawing and event.kind in [TDG.EVENT_GESTURE, TDG.EVENT_NO_GESTURE]:
			on_drawing.call(_samples(event))
	for samples: Dictionary in examples:  # last, since it may change the pack
		on_example.call(samples)


func _samples(event: Dictionary) -> Dictionary:
	var points := PackedFloat64Array()
	var times := PackedFloat64Array()
	var breaks := PackedInt64Array()
	points.resize(event.count * dimensions)
	times.resize(event.count)
	breaks.resize(event.breaks + 1)  # an empty array would be passed as null
	_core.event_samples(points, times, event.count, breaks, event.breaks)
	return {"points": points, "times": times, "count": event.count, "breaks": breaks.slice(0, -1)}


func _tell_progress(now: float) -> void:
	_progress_told = now
	for source: String in _moving.keys():
		var stalled: bool = now - _moving[source][0] > STALLED
		var under_way: bool = not stalled and _core.progress(_number(source), PackedInt64Array(), 0) > 0
		if under_way:
			var guess := {}
			_core.get_guess(0, guess, PackedFloat64Array())
			news.append([&"gesture_progressed", _names[guess.gesture], guess.share, source])
		elif _moving[source][1]:
			news.append([&"gesture_progressed", "", 0.0, source])
		_moving[source][1] = under_way
		if stalled:
			_moving.erase(source)


func _number(source: String) -> int:
	if not _numbers.has(source):
		for number: int in _sources.keys() if _sources.size() > 2 * TDG.MOST_SOURCES else []:
			if not _core.knows_source(number):
				_numbers.erase(_sources[number])
				_sources.erase(number)
		_last_number += 1
		_numbers[source] = _last_number
		_sources[_last_number] = source
	return _numbers[source]


func _check(code: int, failure: String) -> bool:
	if code < 0:
		_complain(failure + " " + ERRORS.get(code, "The core has met a fault of its own. Please report it."))
	return code >= 0


func _complain(words: String) -> void:
	news.append([&"trouble", words])


static func _is_on_screen(source: String) -> bool:
	return source == "mouse" or source.begins_with("touch ")


static func _flags(options: Dictionary) -> int:
	var flags := 0
	for option: String in options:
		flags |= PackFile.constant("OPTION_", option) if options[option] else TDG.OPTION_NOT_HELD * int(option == "held")
	return flags


static func _text(words: String) -> PackedByteArray:
	return words.to_utf8_buffer() + PackedByteArray([0])
