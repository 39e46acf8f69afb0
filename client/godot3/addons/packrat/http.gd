## Makes one request after another on one connection. It waits, so it is for a thread of its own.

const Godot = preload("godot.gd")

const CHUNK_BYTES = 1 << 18
const CONNECTING = [HTTPClient.STATUS_RESOLVING, HTTPClient.STATUS_CONNECTING]

## Ends the request that is under way, and fails all later ones. Any thread may set it.
var cancelled: bool = false
## The body of the last response.
var body: StreamPeerBuffer = StreamPeerBuffer.new()

var _client: HTTPClient = HTTPClient.new()
var _deadline: int = 0


## Returns the status code, or 0 if no whole response came in time.
func fetch(host: String, port: int, path: String, seconds: int) -> int:
	_deadline = Godot.milliseconds() + 1000 * seconds
	body = StreamPeerBuffer.new()
	if _client.get_status() != HTTPClient.STATUS_CONNECTED:
		close()
		_client.read_chunk_size = CHUNK_BYTES
		if _client.connect_to_host(host, port) != OK or not _outwait(CONNECTING):
			return 0
	if _client.get_status() != HTTPClient.STATUS_CONNECTED:
		return 0
	if _client.request(HTTPClient.METHOD_GET, path, []) != OK:
		return 0
	if not _outwait([HTTPClient.STATUS_REQUESTING]) or not _client.has_response():
		return 0
	var status: int = _client.get_response_code()
	return status if _read_body() else 0


## Must come between requests to different servers.
func close() -> void:
	_client.close()


func text() -> String:
	return body.data_array.get_string_from_utf8()


## Sleeps, unless it is cancelled.
func pause(milliseconds: int) -> void:
	_deadline = Godot.milliseconds() + milliseconds
	while _in_time():
		OS.delay_msec(10)


func _outwait(states: Array) -> bool:
	while _in_time() and states.has(_client.get_status()):
		_client.poll()
		if states.has(_client.get_status()):
			OS.delay_msec(1)
	return _in_time()


func _read_body() -> bool:
	var length: int = _client.get_response_body_length()
	while _in_time() and _client.get_status() == HTTPClient.STATUS_BODY:
		var before: int = body.get_size()
		body.put_data(_client.read_response_body_chunk())
		if body.get_size() == before:
			OS.delay_msec(1)
	return _in_time() and (length < 0 or length == body.get_size())


func _in_time() -> bool:
	return not cancelled and Godot.milliseconds() < _deadline
