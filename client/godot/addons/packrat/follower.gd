## Asks the daemon what has changed, fetches that, and has the autoload apply it, on a thread.

const Godot = preload("godot.gd")
const PackratHttp = preload("http.gd")
const Schema = preload("schema.gd")

const USUAL_PORTS = [7225, 7226, 7227, 7228, 7229, 7230, 7231, 7232]
const REFUSALS = [401, 403, 421]
const RETRY_MILLISECONDS = 250
const GUESS_SECONDS = 2
const WAIT_SECONDS = 25
const PATIENCE_SECONDS = 60

var _game: Object
var _atlases: Dictionary
var _url: String

var _host: String = "127.0.0.1"
var _port: int = 0
var _token: String = ""  # as a query's parameter
var _query: String = ""
var _cursor: String = ""
var _refusal: String = ""
var _http: PackratHttp = PackratHttp.new()
var _applied: Semaphore = Semaphore.new()


func _init(game: Object, atlases: Dictionary, url: String) -> void:
	_game = game
	_atlases = atlases
	_url = url


func run(_unused) -> void:
	if _url != "" and not _read_url():
		_game.call_deferred("_report", false, ["the daemon's URL must be like http://127.0.0.1:7225"])
		return
	var ports: Array = USUAL_PORTS if _url == "" else [_port]
	_query = _describe_game()
	while not _http.cancelled:
		_refusal = ""
		var followed: bool = false
		for port in ports:
			followed = followed or _follow(port)
		if not followed:
			_game.call_deferred("_report", false, [] if _refusal == "" else [_refusal])
		_http.pause(RETRY_MILLISECONDS)


## Says that the last answer has been applied.
func resume() -> void:
	_applied.post()


func stop() -> void:
	_http.cancelled = true
	_applied.post()


# RegEx is avoided: in Debian's Godot 3 each use of it prints an error.
func _read_url() -> bool:
	var address: Array = Array(_url.trim_prefix("http://").replace("?", "/").split("/")[0].split(":"))
	var port: String = address[1] if address.size() == 2 else "80"
	_host = address[0]
	_port = port.to_int()
	for parameter in _url.replace("?", "&").split("&"):
		if parameter.begins_with("token="):
			_token = parameter
	return _url.begins_with("http://") and _host != "" and address.size() <= 2 and _port > 0


# Says what the game wants, with the evidence by which a daemon knows a game of its own project.
func _describe_game() -> String:
	var query: String = "&guessed" if _url == "" else ""
	for place in [_atlases.values()[0].path, "res://"]:
		query += "&in=" + Godot.escape(ProjectSettings.globalize_path(place))
	for want in _atlases:
		query += "&want=" + Godot.escape(want)
		var page: Resource = _atlases[want].imported_page()
		var sum: String = "" if page == null else Godot.sha256(page.resource_path)
		if sum != "":
			query += "&has=" + Godot.escape(sum + ":" + _atlases[want].name)
	return query


# Follows the daemon at a port until something fails. Returns whether one answered there.
func _follow(port: int) -> bool:
	_port = port
	_http.close()
	var answer: Dictionary = _ask(0, GUESS_SECONDS if _url == "" else PATIENCE_SECONDS)
	var answered: bool = answer.size() > 0
	while answer.size() > 0 and _fetch_blobs(answer) and _apply(answer):
		answer = _ask(WAIT_SECONDS, PATIENCE_SECONDS)
	return answered


func _ask(wait: int, patience: int) -> Dictionary:
	var path: String = "/follow?wait=%d&since=%s%s&" % [wait, Godot.escape(_cursor), _query]
	var status: int = _http.fetch(_host, _port, path + _token, patience)
	if REFUSALS.has(status) and _refusal == "":
		_refusal = _http.text().strip_edges()
	var answer = Godot.json(_http.text()) if status == 200 else null
	return answer if Schema.is_answer(answer) else {}


# Puts each manifest in place of its URL, and each image beside its own.
func _fetch_blobs(answer: Dictionary) -> bool:
	for item in answer["atlases"]:
		if item.has("manifest"):
			if not _fetch(item["manifest"]):
				return false
			item["manifest"] = Godot.json(_http.text())
			if not Schema.is_manifest(item["manifest"]):
				var problem: String = "Godot cannot show %s; does it still have a format for Godot?"
				_game.call_deferred("_report", true, [problem % item["want"]])
				return false
		for picture in item["images"]:
			var image: Image = Image.new()
			if not _fetch(picture["url"]) or image.load_png_from_buffer(_http.body.data_array) != OK:
				return false
			image.convert(Image.FORMAT_RGBA8)
			picture["image"] = image
	return true


func _fetch(blob: String) -> bool:
	if blob != "/blob/" + Godot.escape(blob.get_file()):
		return false
	var status: int = _http.fetch(_host, _port, blob + "?" + _token, PATIENCE_SECONDS)
	return status == 200 and _http.body.get_size() > 0


func _apply(answer: Dictionary) -> bool:
	var changed: Array = []
	for item in answer["atlases"]:
		if not _atlases.has(item["want"]) or not _atlases[item["want"]].take(item):
			_cursor = ""  # the pages are not what the daemon thinks, so get them all again
			return false
		changed.append(_atlases[item["want"]])
	var lines: Array = []
	for problem in answer["problems"]:
		var place: String = problem.get("file", "")
		if problem.has("line"):
			place += ":%d" % problem["line"]
		lines.append(problem["message"] if place == "" else place + ": " + problem["message"])
	_game.call_deferred("_apply", changed, lines)
	_applied.wait()
	_cursor = answer["cursor"]
	return true
