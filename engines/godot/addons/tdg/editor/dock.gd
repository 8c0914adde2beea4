@tool
extends VBoxContainer
## The Gestures dock: name a gesture, draw it, and try it.

signal opened(path: String)
signal saved(path: String)

const Document := preload("document.gd")
const PackFile := preload("../core/pack_file.gd")
const Pad := preload("pad.gd")
const Session := preload("../core/session.gd")
const Thumbnail := preload("thumbnail.gd")
const OPTIONS := {"any_rotation": "Turned", "any_direction": "Backwards", "any_start": "Any start"}
const SHOWN_MATCHES := 3

var document := Document.new()

var _session := Session.new()
var _file := LineEdit.new()
var _undo := _button("Undo", func(): _report(document.undo(), "Undone."))
var _redo := _button("Redo", func(): _report(document.redo(), "Redone."))
var _gestures := HFlowContainer.new()
var _teaching := _button("Teach", _begin_afresh)
var _trying := _button("Try", _begin_afresh)
var _name := LineEdit.new()
var _pad := Pad.new()
var _note := Label.new()
var _details := VBoxContainer.new()
## The last drawing that was tried.
var _attempt := {}


func _init(path := "") -> void:
	name = "Gestures"
	_file.text = path
	_file.tooltip_text = "The pack's file. Press Enter to open or start another."
	_file.text_submitted.connect(_open)
	_name.placeholder_text = "Name a gesture"
	_name.text_changed.connect(func(_text): _show())
	var modes := ButtonGroup.new()
	for mode: Button in [_trying, _teaching]:
		mode.toggle_mode = true
		mode.button_group = modes
		mode.button_pressed = true
	_note.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_note.custom_minimum_size.x = 180
	_details.custom_minimum_size.y = 124 * EditorInterface.get_editor_scale()
	_pad.session = _session
	var shelf := ScrollContainer.new()
	shelf.custom_minimum_size.y = 150 * EditorInterface.get_editor_scale()
	shelf.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	shelf.add_child(_wide(_gestures))
	var file_row := _row([_wide(_file), _undo, _redo])
	for part: Control in [file_row, shelf, _row([_wide(_teaching), _wide(_trying)]), _name, _pad, _note, _details]:
		add_child(part)
	_session.on_example = _teach
	_session.on_drawing = _try
	document.changed.connect(_learn)
	document.saved.connect(saved.emit)


func _ready() -> void:
	_open(_file.text)


func _notification(what: int) -> void:
	if what == NOTIFICATION_APPLICATION_FOCUS_IN and document.path:
		document.reload()


func _input(event: InputEvent) -> void:
	for action: StringName in [&"ui_undo", &"ui_redo"]:
		if _pad.has_focus() and event.is_action_pressed(action, true, true):
			(_undo if action == &"ui_undo" else _redo).pressed.emit()
			get_viewport().set_input_as_handled()


func _open(path: String) -> void:
	_file.text = path if "://" in path or path.is_absolute_path() else "res://" + path
	_say("")
	document.open(_file.text)
	opened.emit(_file.text)


func _learn() -> void:
	if not Session.is_available():
		_say("The addon has no library for this system.", &"error_color")
	elif document.pack.problem:
		_say(document.pack.problem, &"error_color")
	else:
		_session.swap([document.pack], INF)
		_session.hurry()
	for message: Array in _session.news:
		if message[0] == &"trouble":
			_say(message[1], &"error_color")
	_session.news.clear()
	_show()


func _teach(samples: Dictionary) -> void:
	var gesture := _name.text.strip_edges()
	if gesture.is_empty() or samples.is_empty():
		_say("Name the gesture first." if gesture.is_empty() else "That was only a click.", &"warning_color")
		_show()
		return
	var rivals := _session.rank(samples).filter(func(each): return each.gesture != gesture and each.confidence >= 0.5)
	var problem := document.edit(func(pack): return pack.add(gesture, PackFile.written(samples)))
	if rivals and not problem:
		_say("Saved, but it also passes for “%s”." % rivals[0].gesture, &"warning_color")
	else:
		_report(problem, "Saved. Draw it again to make it surer, or name the next.")


func _try(samples: Dictionary) -> void:
	_session.news.clear()
	_attempt = samples
	var matches := _session.rank(samples)
	if matches.is_empty():
		_say("That was only a click." if document.pack.examples else "Teach a gesture first.", &"warning_color")
	elif matches[0].confidence >= 0.5:
		_say("That is “%s”." % matches[0].gesture, &"success_color")
	else:
		_say("No gesture. The nearest is “%s”." % matches[0].gesture, &"warning_color")
	_show()


func _show() -> void:
	var pack := document.pack
	var teaching := _teaching.button_pressed
	var chosen := _name.text.strip_edges()
	if _session.connected:
		_session.record(teaching)
	_undo.disabled = document.done.is_empty()
	_redo.disabled = document.undone.is_empty()
	_name.visible = teaching
	_pad.guide = pack.strokes_of(chosen if teaching and not pack.problem else "")
	_pad.hint = "Draw here" if pack.dimensions in [0, 2] else "Teach this pack in play, or in tdg studio"
	_pad.queue_redraw()
	for child in _gestures.get_children() + _details.get_children():
		child.get_parent().remove_child(child)
		child.queue_free()
	if pack.problem:
		return
	for gesture: String in pack.examples:
		var thumbnail := Thumbnail.new(pack.strokes_of(gesture), gesture, 60)
		thumbnail.toggle_mode = true
		thumbnail.button_pressed = teaching and gesture == chosen
		thumbnail.tooltip_text = gesture
		thumbnail.pressed.connect(_choose.bind(gesture))
		_gestures.add_child(thumbnail)
	if teaching and pack.examples.has(chosen):
		_show_examples(chosen)
	elif not teaching and _attempt:
		_show_matches(_session.rank(_attempt).slice(0, SHOWN_MATCHES))


func _choose(gesture: String) -> void:
	_name.text = gesture
	_teaching.button_pressed = true
	_begin_afresh()


func _begin_afresh() -> void:
	_attempt = {}
	_say("")
	_show()


func _show_examples(gesture: String) -> void:
	var examples := HFlowContainer.new()
	for index: int in document.pack.examples[gesture].size():
		var example: Dictionary = document.pack.document.gestures[gesture][index]
		var thumbnail := Thumbnail.new(document.pack.strokes_of(gesture, index), "Delete", 52)
		thumbnail.pressed.connect(_delete.bind(gesture, example))
		examples.add_child(thumbnail)
	var options := HFlowContainer.new()
	for option: String in OPTIONS:
		var box := CheckBox.new()
		box.focus_mode = FOCUS_NONE  # the pad keeps the focus, so Ctrl+Z still works
		box.text = OPTIONS[option]
		box.button_pressed = document.pack.options_of(gesture).get(option, false)
		box.toggled.connect(_set_option.bind(gesture, option))
		options.add_child(box)
	_details.add_child(examples)
	_details.add_child(options)


func _show_matches(matches: Array[Dictionary]) -> void:
	for found in matches:
		var label := Label.new()
		label.text = found.gesture
		label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
		var bar := ProgressBar.new()
		bar.value = found.confidence * 100
		bar.tooltip_text = "From 50%, it is accepted."
		bar.size_flags_vertical = SIZE_SHRINK_CENTER
		bar.modulate = get_theme_color(&"success_color", &"Editor") if found.confidence >= 0.5 else Color.WHITE
		var keep := _button("Keep", _keep.bind(found.gesture))
		keep.tooltip_text = "Keep this attempt as an example of “%s”." % found.gesture
		_details.add_child(_row([_wide(label), _wide(bar), keep]))


func _keep(gesture: String) -> void:
	var example := PackFile.written(_attempt)
	_report(document.edit(func(pack): return pack.add(gesture, example)), "Kept as an example of “%s”." % gesture)


func _delete(gesture: String, example: Dictionary) -> void:
	var change := func(pack: PackFile) -> String:
		var index: int = pack.document.gestures.get(gesture, []).find(example)
		if index >= 0:
			pack.remove(gesture, index)
		return ""
	_report(document.edit(change), "Deleted. Undo brings it back.")


func _set_option(on: bool, gesture: String, option: String) -> void:
	var change := func(pack: PackFile) -> String:
		if pack.examples.has(gesture):
			pack.document.get_or_add("options", {}).get_or_add(gesture, {})[option] = on
		return ""
	_report(document.edit(change), "Saved.")


func _report(problem: String, otherwise: String) -> void:
	_say(problem if problem else otherwise, &"error_color" if problem else &"success_color")


func _say(words: String, color := &"font_color") -> void:
	_note.text = words
	_note.add_theme_color_override(&"font_color", get_theme_color(color, &"Editor"))
	if words:
		_pad.judge(get_theme_color(color, &"Editor"))
	else:
		_pad.clear()


static func _button(text: String, action: Callable) -> Button:
	var button := Button.new()
	button.text = text
	button.focus_mode = FOCUS_NONE
	button.pressed.connect(action)
	return button


static func _row(parts: Array[Control]) -> HBoxContainer:
	var row := HBoxContainer.new()
	for part in parts:
		row.add_child(part)
	return row


static func _wide(control: Control) -> Control:
	control.size_flags_horizontal = SIZE_EXPAND_FILL
	return control
