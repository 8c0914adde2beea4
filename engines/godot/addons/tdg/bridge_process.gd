extends RefCounted
## Starts and stops `tdg bridge`.

const COMMAND_FILE := "res://addons/tdg/bridge_command.txt"
## A bridge whose game has crashed stops by itself after this many seconds.
const ORPHAN_SECONDS := 20

var _id := -1


func start(pack: String, bridge_port: int, reply_port: int) -> bool:
	var command := _command()
	var args := command.slice(1)
	args.append_array(["bridge", _on_disk(pack), "--listen", str(bridge_port)])
	args.append_array(["--send", str(reply_port), "--exit-after", str(ORPHAN_SECONDS)])
	var examples := "user://%s.recorded.yaml" % pack.get_file().get_basename()
	args.append_array(["--examples", ProjectSettings.globalize_path(examples)])
	_id = OS.create_process(command[0], args)
	return _id > 0


func is_running() -> bool:
	if _id > 0 and not OS.is_process_running(_id):
		_id = -1
	return _id > 0


func stop() -> void:
	if is_running():
		OS.kill(_id)
	_id = -1


## A bridge shipped beside the game, or the one that installed this addon, or the one on the PATH.
func _command() -> PackedStringArray:
	var program := "tdg.exe" if OS.has_feature("windows") else "tdg"
	var shipped := OS.get_executable_path().get_base_dir().path_join("tdg").path_join(program)
	if FileAccess.file_exists(shipped):
		return [shipped]
	if FileAccess.file_exists(COMMAND_FILE):
		var lines := FileAccess.get_file_as_string(COMMAND_FILE).replace("\r", "").split("\n", false)
		if not lines.is_empty() and FileAccess.file_exists(lines[0]):
			return lines
	return [program]


## In an exported game, res:// is inside an archive that the bridge cannot read.
func _on_disk(pack: String) -> String:
	var path := ProjectSettings.globalize_path(pack)
	if not pack.begins_with("res://") or (path.is_absolute_path() and FileAccess.file_exists(path)):
		return path
	var copy := "user://tdg-" + pack.get_file()
	if DirAccess.copy_absolute(pack, copy) != OK:
		push_error("Cannot read %s. Add *.yaml to the export's non-resource files." % pack)
	return ProjectSettings.globalize_path(copy)
