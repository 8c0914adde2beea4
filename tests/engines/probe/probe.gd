@tool
extends EditorPlugin
## Enables the addon in an editor, and keeps a file of what its dock shows and where, for a real pointer to use.


func _ready() -> void:
	await get_tree().create_timer(1).timeout
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	EditorInterface.set_main_screen_editor("2D")  # 3D is slow without a graphics card
	EditorInterface.set_plugin_enabled("tdg", true)
	var is_dock := func(node): return node.get_script() and node.get_script().resource_path.ends_with("tdg/editor/dock.gd")
	var dock: Control = get_tree().root.find_children("*", "VBoxContainer", true, false).filter(is_dock)[0]
	while true:
		var shown := {"note": dock._note.text, "width": dock.get_window().size.x}
		var parts := {"pad": dock._pad, "name": dock._name}
		for button: Button in dock.find_children("*", "Button", true, false):
			parts.get_or_add(button.text if button.text else button._caption, button)
		for key: String in parts:
			var middle: Vector2 = parts[key].get_global_rect().get_center()
			if parts[key].is_visible_in_tree():
				shown[key] = [middle.x, middle.y]
		FileAccess.open("res://.shown.new", FileAccess.WRITE).store_string(JSON.stringify(shown))
		DirAccess.rename_absolute("res://.shown.new", "res://.shown")
		await get_tree().create_timer(0.1).timeout
