extends RefCounted
## The part of OSC that the bridge speaks: single messages of ints, floats and percent-encoded text.


static func encode(address: String, args: Array) -> PackedByteArray:
	var tags := ","
	var body := _buffer(PackedByteArray())
	for arg: Variant in args:
		if arg is int:
			tags += "i"
			body.put_32(arg)
		elif arg is float:
			tags += "f"
			body.put_float(arg)
		else:
			tags += "s"
			body.put_data(_padded(str(arg).uri_encode()))
	return _padded(address) + _padded(tags) + body.data_array


## Returns the address, the type tags and then the arguments, or nothing if the packet is unreadable.
static func decode(packet: PackedByteArray) -> Array:
	var body := _buffer(packet)
	var message: Array = [_text(body), _text(body)]
	var tags: String = message[1]
	if not tags.begins_with(","):
		return []
	for tag in tags.substr(1):
		if body.get_available_bytes() < 4:
			return []
		match tag:
			"i":
				message.append(body.get_32())
			"f":
				message.append(body.get_float())
			"s":  # uri_decode would take a plus for a space
				message.append(_text(body).replace("+", "%2B").uri_decode())
			_:
				return []
	return message


static func _buffer(bytes: PackedByteArray) -> StreamPeerBuffer:
	var buffer := StreamPeerBuffer.new()
	buffer.big_endian = true
	buffer.data_array = bytes
	return buffer


static func _padded(text: String) -> PackedByteArray:
	var bytes := text.to_ascii_buffer()
	for _i in 4 - bytes.size() % 4:
		bytes.append(0)
	return bytes


static func _text(body: StreamPeerBuffer) -> String:
	var start := body.get_position()
	var end := body.data_array.find(0, start)
	if end < 0:
		return ""
	body.seek(mini(end + 4 - end % 4, body.get_size()))
	return body.data_array.slice(start, end).get_string_from_ascii()
