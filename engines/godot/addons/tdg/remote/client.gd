@tool
extends RefCounted
## Speaks OSC to `tdg bridge`, or listens to a pygame game's `forward`. It has the members of core/in_game.gd.

const Osc := preload("osc.gd")
const PING_SECONDS := 0.5  # between pings, whose answers show that the bridge is running
const SILENCE_SECONDS := 2.0  # with no message for this long, the bridge counts as disconnected

var news := []
var connected := false
var version := ""
## The number of coordinates in the bridge's points, or 0 while that is not known.
var dimensions := 0
var recording := ""
var watch := false:
	set(value):
		watch = value
		_send("/tdg/watch", [int(value)])

var _udp := PacketPeerUDP.new()
var _selection: Array = ["/tdg/enable", []]
var _orientations := {}
var _names := {}
var _run := -1
var _pinged := -INF
var _heard := 0.0


func _init(host: String, bridge_port: int, reply_port: int) -> void:
	var address := IP.resolve_hostname(host, IP.TYPE_IPV4)
	if address.is_empty():
		news.append([&"trouble", "Cannot find the host %s." % host])
	elif _udp.bind(reply_port, "127.0.0.1" if address.begins_with("127.") else "*", 1 << 20) != OK:
		news.append([&"trouble", "Cannot listen on port %d. Is another game running?" % reply_port])
	else:
		_udp.set_dest_address(address, bridge_port)


func update(now: float) -> void:
	while _udp.is_bound() and _udp.get_available_packet_count() > 0:
		var message := Osc.decode(_udp.get_packet())
		if message and message[0].begins_with("/tdg/"):
			_heard = now
			connected = true
			_receive(message)
	if now - _pinged >= PING_SECONDS:
		_pinged = now
		_send("/tdg/ping", [])
		for args: Array in _orientations.values():  # the bridge forgets a quiet source
			_send("/tdg/player", args)
	# Only a bridge can time out. A pygame game's `forward` never answers pings.
	if _run >= 0 and now - _heard > SILENCE_SECONDS:
		connected = false


func begin_stroke(source: String) -> void:
	_send("/tdg/stroke/begin", [source])


func send_point(source: String, point: PackedFloat64Array, now: float) -> void:
	_send("/tdg/point", [source, roundi(now * 1000) & 0x7FFFFFFF] + Array(point))


func end_stroke(source: String) -> void:
	_send("/tdg/stroke/end", [source])


func leave(source: String) -> void:
	_send("/tdg/leave", [source])
	if _orientations.has(source):
		_send("/tdg/player", _orientations[source])


func drop_drawings() -> void:
	pass  # the protocol has no message for it


func select(weights: Variant) -> void:
	var args := []
	for gesture: String in weights if weights != null else {}:
		args.append_array([gesture, float(weights[gesture])])
	_selection = ["/tdg/disable" if weights != null and args.is_empty() else "/tdg/enable", args]
	_send(_selection[0], args)


func confirm(gesture: String, source: String) -> void:
	_send("/tdg/confirm", [gesture, source])


func orient(source: String, heading: float, mirrored: bool) -> void:
	_orientations[source] = [source, heading, int(mirrored)]
	_send("/tdg/player", _orientations[source])


func move_body(source: String, place: PackedFloat64Array, heading: float) -> void:
	_send("/tdg/body", [source, heading] + Array(place))


func request_gestures() -> void:
	_names.clear()
	_send("/tdg/list", [])


func record_example(gesture: String) -> void:
	recording = gesture
	_send("/tdg/record", [gesture])


func forget_examples(gesture: String) -> void:
	_send("/tdg/forget", [gesture])


func _send(address: String, args: Array) -> void:
	if _udp.is_bound():
		_udp.put_packet(Osc.encode(address, args))


func _receive(message: Array) -> void:
	match message:
		["/tdg/gesture", ",sifsfff", var gesture, _, var confidence, var source, _, var x, var y]:
			news.append([&"gesture_recognized", gesture, confidence, Vector2(x, y), source])
		["/tdg/detail", ",ssffff", var gesture, _, var size, var angle, var speed, var neatness] when watch:
			news.append([&"gesture_measured", gesture, size, angle, speed, neatness])
		["/tdg/progress", ",si", var source, _]:
			news.append([&"gesture_progressed", "", 0.0, source])
		["/tdg/progress", _, var source, _, var gesture, var share, ..]:
			news.append([&"gesture_progressed", gesture, share, source])
		["/tdg/rejected", ",ssf", var source, _, _]:
			news.append([&"stroke_rejected", source])
		["/tdg/tap", ",sff", var source, var x, var y]:
			news.append([&"tapped", Vector2(x, y), source])
		["/tdg/double_tap", ",sff", var source, var x, var y]:
			news.append([&"double_tapped", Vector2(x, y), source])
		["/tdg/long_press", ",sff", var source, var x, var y]:
			news.append([&"long_pressed", Vector2(x, y), source])
		["/tdg/recorded", ",si", var gesture, var examples]:
			recording = ""
			news.append([&"example_recorded", gesture, examples])
		["/tdg/error", ",ss", _, _], ["/tdg/takeover", ",sss", _, _, _]:
			news.append([&"trouble", message[-1]])
		["/tdg/name", ",siii", var gesture, var id, var total, _]:
			_names[id] = gesture
			if _names.size() == total:
				news.append([&"gestures_listed", PackedStringArray(range(total).map(func(i): return _names.get(i, "")))])
		["/tdg/pong", ",siiii", var its_version, _, var run, var axes, _]:
			version = its_version
			dimensions = axes
			if run != _run:  # the bridge has restarted, so send our settings again
				_run = run
				_send(_selection[0], _selection[1])
				_send("/tdg/watch", [int(watch)])
