@tool
extends RefCounted
## What is wrong with how a GestureBridge is set up. The editor shows these, and a game gets them as a signal.

const PackFile := preload("core/pack_file.gd")
const Session := preload("core/session.gd")
const Tracking := preload("input/tracking.gd")


## [param dimensions] is the number of coordinates in the pack's points. With 0, it is read from the file.
static func of(bridge: Node, dimensions: int) -> PackedStringArray:
	var found := PackedStringArray()
	if bridge.start_bridge:
		var path := PackFile.path_of(bridge.pack)
		var pack := PackFile.new() if dimensions else PackFile.read(path)
		dimensions = 0 if pack.problem else maxi(dimensions, pack.dimensions)
		if not Session.is_available():
			found.append("The addon has no library for %s. Turn Start Bridge off to use OSC." % OS.get_name())
		if bridge.pack.get_extension().to_lower() in ["yaml", "yml"] and _is_stale(path, bridge.pack):
			found.append("Godot reads JSON packs. Run `tdg engine install godot`, and set Pack to %s." % path)
		elif pack.problem:
			found.append(pack.problem + _hint(bridge.pack))
	if bridge.mode != bridge.Mode.MANUAL:
		found.append_array(_of_input(bridge, dimensions))
	return found


static func _of_input(bridge: Node, dimensions: int) -> PackedStringArray:
	var found := PackedStringArray()
	var action: StringName = bridge.draw_action
	if not is_instance_valid(bridge.tracked):
		if not dimensions in [0, 2]:
			found.append("The pack has %d coordinates, and a mouse 2. Set Tracked, or the Manual mode." % dimensions)
		if is_instance_valid(bridge.reference):
			found.append("Reference does nothing without Tracked.")
		return found
	if dimensions and not dimensions in Tracking.DIMENSIONS:
		found.append("The pack has %d coordinates, and Tracked needs one with 3, 4 or 7." % dimensions)
	var known := InputMap.has_action(action) or ProjectSettings.has_setting("input/" + action)
	if action and not known and not Tracking.controller_of(bridge.tracked):
		found.append("Draw Action “%s” is not in the Input Map." % action)
	return found


static func _is_stale(copy: String, original: String) -> bool:
	if not FileAccess.file_exists(copy):
		return true
	# An exported game has no YAML, and a checkout's files are written moments apart.
	return FileAccess.file_exists(original) and FileAccess.get_modified_time(original) > FileAccess.get_modified_time(copy) + 2


static func _hint(pack: String) -> String:
	if "." in pack:
		return ""
	var names := Array(DirAccess.get_files_at(PackFile.BUILT_IN.get_base_dir())).map(func(each): return each.get_basename())
	return " The built-in packs are %s." % ", ".join(names)
