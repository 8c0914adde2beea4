@tool
extends EditorPlugin
## Adds the Gestures dock.

const Dock := preload("dock.gd")

var _dock: Dock


func _enter_tree() -> void:
	var settings := EditorInterface.get_editor_settings()
	_dock = Dock.new(settings.get_project_metadata("tdg", "pack", Dock.PackFile.USUAL_PATH))
	_dock.opened.connect(func(path): settings.set_project_metadata("tdg", "pack", path))
	_dock.saved.connect(_on_saved)
	add_control_to_dock(DOCK_SLOT_RIGHT_UL, _dock)


func _exit_tree() -> void:
	remove_control_from_docks(_dock)
	_dock.queue_free()


## Brings the dock's tab to the front, so that a newcomer finds it.
func _enable_plugin() -> void:
	var tab: Node = _dock
	while tab and not tab.get_parent() is TabContainer:
		tab = tab.get_parent()
	if tab:
		tab.get_parent().current_tab = tab.get_parent().get_tab_idx_from_control(tab)


func _on_saved(path: String) -> void:
	EditorInterface.get_resource_filesystem().update_file(path)
	get_tree().call_group(&"gesture_bridges", &"update_configuration_warnings")
