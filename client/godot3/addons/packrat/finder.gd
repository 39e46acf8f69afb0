## Finds the resources that packrat has written in the project, by their metadata.

const Atlas = preload("atlas.gd")
const Godot = preload("godot.gd")
const Output = preload("output.gd")

const HEADERS = ['[gd_resource type="SpriteFrames"', '[gd_resource type="AtlasTexture"']
const HASH_DIGITS = 12

var _atlases: Dictionary = {}
var _outputs: Dictionary = {}  # by their folder of frames, or their one file


## Returns the atlases by the names under which the daemon is asked for them.
func atlases() -> Dictionary:
	_search("res://")
	return _atlases


func _search(folder: String) -> void:
	var names: Array = Godot.list(folder)
	if names.has(".gdignore") or folder != "res://" and names.has("project.godot"):
		return
	for name in names:
		if name.ends_with("/") and not name.begins_with("."):
			_search(folder + name)
		elif name.ends_with(".tres") and not _among_frames(folder):
			_examine(folder + name)


# One frame tells of all the others, so they need not be read.
func _among_frames(folder: String) -> bool:
	for known in _outputs:
		if folder.begins_with(known):
			return true
	return false


func _examine(path: String) -> void:
	# The text is read first, since loading the game's other resources could run its scripts.
	if not Godot.METADATA in Godot.text_if_begins(path, HEADERS):
		return
	var resource: Resource = load(path)
	if resource == null or not resource.has_meta("packrat"):
		return
	var origin: Dictionary = resource.get_meta("packrat")
	var ending: String = "/" + origin["file"]
	if not path.ends_with(ending) and not _without_hash(path).ends_with(ending):
		return  # the user's own copy

	var out: String = path.trim_suffix(origin["file"])
	var place: String = out + origin["sprites"] + "/" if origin.has("sprites") else path
	if not _outputs.has(place):
		var want: String = "%s@%s" % [origin["atlas"], origin["scale"]]
		if not _atlases.has(want):
			_atlases[want] = Atlas.new(origin["atlas"], path)
		_outputs[place] = Output.new(out, origin)
		_atlases[want].outputs.append(_outputs[place])
	_outputs[place].hold(resource)


# Leaves out what hashed_names adds.
func _without_hash(path: String) -> String:
	var stem: String = path.get_basename()
	return stem.get_basename() + ".tres" if stem.get_extension().length() == HASH_DIGITS else path
