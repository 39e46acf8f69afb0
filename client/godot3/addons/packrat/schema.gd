## Checks what a server has sent. GDScript cannot catch the error that a wrong type would cause.
##
## A shape is an example: a list has that of its items, and a name that ends in ? may be absent.

const LARGEST = 1 << 30

const PICTURE = {"page": 0, "whole": true, "x": 0, "y": 0, "url": ""}
const ANSWER = {
	"cursor": "",
	"atlases": [{"want": "", "manifest?": "", "images": [PICTURE]}],
	"problems": [{"message": "", "file?": "", "line?": 0}],
}

const SIZE = {"width": 0, "height": 0}
const FRAME = {
	"key": "",
	"page": 0,
	"rotated": true,
	"frame": {"x": 0, "y": 0, "width": 0, "height": 0},
	"source": SIZE,
	"offset": {"x": 0, "y": 0},
}
const ANIMATION = {
	"name": "",
	"frames": [""],
	"fps?": 0,
	"durations?": [0],
	"loop?": true,
	"next?": "",
}
const MANIFEST = {"pages": [SIZE], "frames": [FRAME], "animations": [ANIMATION]}


static func is_answer(value) -> bool:
	return _fits(value, ANSWER)


## Also requires that an AtlasTexture can show each frame, and that all references hold.
static func is_manifest(value) -> bool:
	if not _fits(value, MANIFEST):
		return false
	var keys: Dictionary = {}
	for frame in value["frames"]:
		if frame["rotated"] or frame["page"] >= value["pages"].size():
			return false
		keys[frame["key"]] = true
	for animation in value["animations"]:
		var frames: Array = animation["frames"]
		var timed: int = animation.get("durations", frames).size()
		if frames.size() == 0 or timed != frames.size() or not keys.has_all(frames):
			return false
	return true


static func _fits(value, shape) -> bool:
	if typeof(shape) == TYPE_INT:
		return value is float and value >= 0 and value <= LARGEST
	if typeof(value) != typeof(shape):
		return false
	if shape is Array:
		for item in value:
			if not _fits(item, shape[0]):
				return false
	elif shape is Dictionary:
		for property in shape:
			var name: String = property.trim_suffix("?")
			if (name == property or value.has(name)) and not _fits(value.get(name), shape[property]):
				return false
	return true
