@tool
extends "session.gd"
## Recognises a pack file's gestures in the game's own process. Examples that players add are kept in user://.

const RecordedYaml := preload("recorded_yaml.gd")
const MOST_RECORDED := 500  # examples; the same limit as `tdg bridge`

## The file of the pack in use.
var path := ""
var pack := PackFile.new()
var recorded := PackFile.new()
var version := "0.1.0"
## The gesture that the next drawing is to be an example of, or "".
var recording := ""

var _recorded_path := ""
var _budget_ms := 1.0
var _yaml_is_in_godot_axes := false
## The gestures whose new examples are being learned.
var _unannounced := PackedStringArray()


func _init(budget_ms: float, yaml_is_in_godot_axes: bool) -> void:
	_budget_ms = budget_ms
	_yaml_is_in_godot_axes = yaml_is_in_godot_axes
	on_example = _keep_example


## If the file cannot be used, the previous pack stays in use.
func open(file: String) -> void:
	var found := PackFile.read(file)
	if found.problem or not is_available():
		return  # the GestureBridge reports these as mistakes
	pack = found
	path = file
	_recorded_path = "user://%s.recorded.json" % path.get_file().get_basename()
	_read_recorded()
	swap([pack, recorded], _budget_ms)


func update(now: float) -> void:
	super(now)
	if not learning and _unannounced:
		for gesture in _unannounced:
			var count: int = pack.examples.get(gesture, []).size() + recorded.examples.get(gesture, []).size()
			news.append([&"example_recorded", gesture, count])
		_unannounced = []


func gestures() -> PackedStringArray:
	return pack.examples.merged(recorded.examples).keys()


func request_gestures() -> void:
	news.append([&"gestures_listed", gestures()])


func record_example(gesture: String) -> void:
	recording = gesture
	record(not gesture.is_empty())


func forget_examples(gesture: String) -> void:
	if _read_recorded() and recorded.examples.has(gesture):
		recorded.remove(gesture)
		_save_and_learn()


func _keep_example(samples: Dictionary) -> void:
	var gesture := recording
	var problem := ""
	recording = ""
	if samples.is_empty():
		problem = "It was only a click."
	elif not _read_recorded():
		problem = "That would overwrite %s." % _recorded_path
	elif recorded.examples.values().reduce(func(sum, each): return sum + each.size(), 0) >= MOST_RECORDED:
		problem = "A game keeps at most %d recorded examples." % MOST_RECORDED
	else:
		problem = recorded.add(gesture, PackFile.written(samples))
	if problem:
		_complain("Could not record an example. " + problem)
	if problem or not _save_and_learn():
		news.append([&"example_recorded", gesture, 0])
	else:
		_unannounced.append(gesture)


func _save_and_learn() -> bool:
	var problem := recorded.save(_recorded_path)
	if problem:
		_complain(problem)
		_read_recorded()
	else:
		swap([pack, recorded], _budget_ms)
	return not problem


## Reads the players' examples, and returns false if their file cannot be used.
## It is also called before each change, since another node may share the file.
func _read_recorded() -> bool:
	var yaml := _recorded_path.get_basename() + ".yaml"
	var known := recorded
	recorded = PackFile.new()
	recorded.document.merge({"device": pack.document.device, "y_axis": pack.document.y_axis}, true)
	var found := recorded
	if FileAccess.file_exists(_recorded_path):
		found = PackFile.read(_recorded_path, known)
	elif FileAccess.file_exists(yaml):
		found = RecordedYaml.read(yaml, _yaml_is_in_godot_axes)
	if found.problem or (found.dimensions and pack.dimensions and found.dimensions != pack.dimensions):
		_complain("The examples in %s are left out, as they do not fit the pack. %s" % [_recorded_path, found.problem])
		return false
	recorded = found
	return true
