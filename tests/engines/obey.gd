extends "player.gd"
## Does what the contract suite says, a line at a time.


func play() -> void:
	while true:
		var line := OS.read_string_from_stdin(1 << 20)
		if line.is_empty():
			return
		var words: Array = JSON.parse_string(line)
		callv("do_" + words[0], words.slice(1))


func do_open(pack: String, strokes: bool) -> void:
	if bridge:
		bridge.free()
	open({"pack": pack, "mode": 0 if strokes else 1, "budget_ms": INF, "watch": true})
	heard = []


func do_pointer(action: String, source: String, x: float, y: float) -> void:
	var finger := -1 if source == "mouse" else 0
	if action == "move":
		move(Vector2(x, y), true, finger)
	else:
		press(Vector2(x, y), action == "press", finger)


func do_time(seconds: float) -> void:
	now = seconds


func do_frame() -> void:
	bridge._process(0)


func do_call(method: String, ...args: Array) -> void:
	bridge.callv(method, args)


func do_swap(pack: String) -> void:
	bridge.pack = pack


func do_tell() -> void:
	say(heard)
	heard = []
