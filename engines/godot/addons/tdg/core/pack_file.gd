@tool
extends RefCounted
## A gesture pack, as its JSON file holds it.

const Self := preload("pack_file.gd")
const TDG := preload("constants.gd")
const BUILT_IN := "res://addons/tdg/packs/%s.json"
## Where the dock saves, and where a GestureBridge looks first.
const USUAL_PATH := "res://gestures.json"
const NEWEST_VERSION := 2

static var _constants := (TDG as Script).get_script_constant_map()
static var _not_a_number := RegEx.create_from_string("[^-+.eE\\d ]")

var document := {
	"format": "tdg-pack", "version": 1, "device": "pointer", "y_axis": "down", "strictness": "normal",
	"gestures": {},
}
## Why the file cannot be used, or "".
var problem := ""
## Coordinates in a point, or 0 if it has no examples.
var dimensions := 0
## For each gesture, its examples as [method samples_of] gives them.
var examples := {}
var ordinary := []
## The file's text when it was last read or saved, or "" if a save has failed since.
var file_text := ""


## The file that a GestureBridge's pack means. A YAML pack is read from its JSON copy.
static func path_of(pack: String) -> String:
	if pack.is_empty():
		return USUAL_PATH if FileAccess.file_exists(USUAL_PATH) else BUILT_IN % "town"
	if pack.get_extension().to_lower() in ["yaml", "yml"]:
		return pack.get_basename() + ".json"
	return pack if "." in pack else BUILT_IN % pack


## Returns [param known] if the file has not changed since that was read or saved, as parsing takes frames.
static func read(path: String, known: Self = null) -> Self:
	var pack := Self.new()
	var json := JSON.new()
	pack.file_text = FileAccess.get_file_as_string(path) if FileAccess.file_exists(path) else ""
	if known and known.file_text and known.file_text == pack.file_text:
		return known
	if not FileAccess.file_exists(path):
		pack.problem = "There is no such file."
	elif json.parse(pack.file_text) != OK:
		pack.problem = "Line %d is not JSON: %s" % [json.get_error_line() + 1, json.get_error_message()]
	else:
		pack.take(json.data)
	if pack.problem:
		pack.problem = "%s: %s" % [path, pack.problem]
	return pack


## The value of a constant such as DEVICE_POINTER, or -1.
static func constant(prefix: String, word: Variant) -> Variant:
	return _constants.get(prefix + str(word).to_upper().replace(" ", "_"), -1)


## Turns an event's samples into an example in the file's format.
static func written(samples: Dictionary) -> Dictionary:
	var times: PackedFloat64Array = samples.times
	var axes: int = samples.points.size() / times.size()
	var strokes := [""]
	for i in times.size():
		if i in samples.breaks:
			strokes.append("")
		strokes[-1] += String.num(times[i] - times[0], 6)
		for axis in axes:
			strokes[-1] += " " + String.num(samples.points[i * axes + axis], 6)
		strokes[-1] += "\n"
	return {"timed": true, "strokes": strokes}


## Replaces this pack's contents with the parsed JSON, or sets [member problem].
func take(parsed: Variant) -> void:
	problem = _heading_problem(parsed)
	dimensions = 0
	examples = {}
	ordinary = []
	if problem:
		return
	document = parsed
	for gesture: String in document.gestures:
		examples[gesture] = _read_examples(document.gestures[gesture], "“%s”" % gesture)
	ordinary = _read_examples(document.get("ordinary", []), "the ordinary movement")


## Adds an example. Returns the reason if it cannot, and otherwise "".
func add(gesture: String, example: Dictionary) -> String:
	if gesture.strip_edges().is_empty() or gesture.length() > 200 or gesture != gesture.strip_escapes():
		return "A gesture's name must be one line of text, of 1 to 200 characters."
	var samples := samples_of(example)
	if samples.is_empty():
		return "The example does not have the pack's %d coordinates." % dimensions
	document.gestures.get_or_add(gesture, []).append(example)
	examples.get_or_add(gesture, []).append(samples)
	return ""


## Removes one example, or with -1 all. A gesture goes with its last example.
func remove(gesture: String, index := -1) -> void:
	if index >= 0 and examples[gesture].size() > 1:
		examples[gesture].remove_at(index)
		document.gestures[gesture].remove_at(index)
	else:
		examples.erase(gesture)
		document.gestures.erase(gesture)
		document.get("options", {}).erase(gesture)


func options_of(gesture: String) -> Dictionary:
	return document.get("options", {}).get(gesture, {})


## An example's strokes as they look from the front, with y down.
func strokes_of(gesture: String, index := 0) -> Array[PackedVector2Array]:
	var strokes: Array[PackedVector2Array] = []
	if examples.has(gesture) and dimensions >= 2:
		var samples: Dictionary = examples[gesture][index]
		var down := 1.0 if document.y_axis == "down" else -1.0
		for i: int in samples.count:
			if i == 0 or i in samples.breaks:
				strokes.append(PackedVector2Array())
			var first := i * dimensions
			strokes[-1].append(Vector2(samples.points[first], samples.points[first + 1] * down))
	return strokes


## Returns the reason if it fails, and otherwise "".
## The file is replaced in one step, so a failure leaves the old one whole.
func save(path: String) -> String:
	document.version = int(document.version)
	document.erase("end")
	document.end = "end"
	var text := JSON.stringify(document, " ", false) + "\n"
	var draft := path + ".tmp"
	file_text = ""
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var file := FileAccess.open(draft, FileAccess.WRITE)
	if file:
		file.store_string(text)
		file.close()
		if FileAccess.get_file_as_string(draft) == text and DirAccess.rename_absolute(draft, path) == OK:
			file_text = text
			return ""
		DirAccess.remove_absolute(draft)
	return "%s: Could not save. Is the disk full, or the folder read-only?" % path


## The points, times, count and breaks of an example, as the core takes them. Empty if it is damaged.
func samples_of(example: Variant) -> Dictionary:
	if not (example is Dictionary and example.get("strokes") is Array and example.get("timed") is bool):
		return {}
	var numbers := PackedFloat64Array()
	var breaks := PackedInt64Array()
	var count := 0
	for stroke: Variant in example.strokes:
		var rows := str(stroke).replace("\r", "").replace("\t", " ").strip_edges().split("\n", false)
		var text := " ".join(rows)
		if rows.is_empty() or _not_a_number.search(text):
			return {}
		if dimensions == 0:
			dimensions = rows[0].split(" ", false).size() - int(example.timed)
		if count:
			breaks.append(count)
		count += rows.size()
		numbers.append_array(text.split_floats(" ", false))
	if count == 0 or numbers.size() != count * (dimensions + int(example.timed)):
		return {}
	var points := PackedFloat64Array() if example.timed else numbers
	var times := PackedFloat64Array()
	for first in range(0, numbers.size() if example.timed else 0, dimensions + 1):
		times.append(numbers[first])
		points.append_array(numbers.slice(first + 1, first + 1 + dimensions))
	return {"points": points, "times": times, "count": count, "breaks": breaks}


func _read_examples(listed: Variant, subject: String) -> Array:
	var found: Array = listed.map(samples_of) if listed is Array else [{}]
	if {} in found and not problem:
		problem = "Example %d of %s must be rows of equally many numbers." % [found.find({}) + 1, subject]
	return found


static func _heading_problem(parsed: Variant) -> String:
	if not (parsed is Dictionary and str(parsed.get("format")) == "tdg-pack" and parsed.get("gestures") is Dictionary):
		return "This is not a gesture pack."
	if not int(str(parsed.get("version")).to_float()) in range(1, NEWEST_VERSION + 1):
		return "The pack has format version %s. Upgrade the addon." % str(parsed.get("version"))
	if constant("DEVICE_", parsed.get("device")) < 0 or constant("BETA_", parsed.get("strictness", "normal")) < 0:
		return "Its device or its strictness is unknown."
	if not str(parsed.get("y_axis")) in ["down", "up"]:
		return "Its y_axis must be down or up."
	var options: Variant = parsed.get("options", {})
	for each: Variant in options.values() if options is Dictionary else [null]:
		if not each is Dictionary or each.keys().any(func(option): return constant("OPTION_", option) < 0):
			return "It has an unknown option."
	return ""
