@tool
extends RefCounted
## The pack that the dock edits. Every change is saved at once, and can be undone.

signal changed
signal saved(path: String)

const PackFile := preload("../core/pack_file.gd")

var pack := PackFile.new()
var path := ""
var undone: Array[Dictionary] = []
var done: Array[Dictionary] = []

var _digest := ""


func open(file: String) -> void:
	path = file
	_digest = "unread"
	reload()


## Rereads the file if another program, such as `tdg studio`, has changed it, and returns true if so.
## That clears the undo history, so that undo cannot lose the other program's changes.
func reload() -> bool:
	var digest := FileAccess.get_md5(path) if FileAccess.file_exists(path) else ""
	if digest == _digest:
		return false
	_digest = digest
	pack = PackFile.read(path) if digest else PackFile.new()
	if path.get_extension().to_lower() != "json":
		pack.problem = "A pack's name must end in .json."
	done.clear()
	undone.clear()
	changed.emit()
	return true


## Calls [param change] with the pack, and saves it. Both return the reason if they fail, and otherwise "".
func edit(change: Callable) -> String:
	reload()
	if pack.problem:
		return pack.problem
	var before := pack.document.duplicate(true)
	var problem: Variant = change.call(pack)
	problem = problem if problem else _save(before)
	if not problem:
		done.append(before)
		undone.clear()
	changed.emit()
	return problem


func undo() -> String:
	return _step(done, undone)


func redo() -> String:
	return _step(undone, done)


func _step(from: Array[Dictionary], to: Array[Dictionary]) -> String:
	if reload() or from.is_empty():
		return ""
	var before := pack.document
	pack.take(from[-1].duplicate(true))
	var problem := _save(before)
	if not problem:
		from.pop_back()
		to.append(before)
	changed.emit()
	return problem


func _save(before: Dictionary) -> String:
	var problem := pack.save(path)
	if problem:
		pack.take(before)
	else:
		_digest = FileAccess.get_md5(path)
		saved.emit(path)
	return problem
