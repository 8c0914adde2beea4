@tool
extends RefCounted
## Opens the examples that players recorded when a game ran `tdg bridge`, which kept them as YAML.

const PackFile := preload("pack_file.gd")


## It reads only the layout that the bridge writes. [param flip_z] is for points in Godot's own axes.
static func read(path: String, flip_z: bool) -> PackFile:
	var pack := PackFile.new()
	var document := pack.document
	var examples := []
	for line in FileAccess.get_file_as_string(path).split("\n", false):
		var text := line.strip_edges()
		if line.begins_with("      "):
			examples[-1].strokes[-1] += _row(text, int(examples[-1].timed), flip_z)
		elif text == "- |":
			examples[-1].strokes.append("")
		elif text.begins_with("- timed: "):
			examples.append({"timed": text.ends_with("true"), "strokes": []})
		elif line.begins_with("  ") and not line.begins_with("   ") and text != ":":
			examples = document.gestures.get_or_add(_name(text), [])
		elif text.get_slice(":", 0) in ["device", "y_axis", "end"]:
			document[text.get_slice(":", 0)] = text.get_slice(" ", 1)
	pack.take(document if document.has("end") else null)
	return pack


static func _row(text: String, first: int, flip_z: bool) -> String:
	var numbers := text.split(" ")
	if flip_z and numbers.size() == first + 3:
		numbers[-1] = ("-" + numbers[-1]).trim_prefix("--")
	return " ".join(numbers) + "\n"


static func _name(key: String) -> String:
	var text := key.substr(2) if key.begins_with("? ") else key.trim_suffix(":")
	if text.begins_with("'"):
		return text.substr(1, text.length() - 2).replace("''", "'")
	return text.substr(1, text.length() - 2).c_unescape() if text.begins_with('"') else text
