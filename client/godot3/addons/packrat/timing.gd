## Turns a manifest's animations into Godot's, exactly as packrat does when it writes a resource.

const DEFAULT_FPS = 12.0
# These bound the repeats that stand in for durations.
const SHORTEST_BEAT = 10
const REPEATS_PER_FRAME = 16
const SPARE_REPEATS = 1000


## Returns "steps", "speed" and "loop". A step is a key and its duration in beats.
static func of(animation: Dictionary, has_durations: bool) -> Dictionary:
	var keys: Array = animation["frames"]
	var times: Array = []  # in milliseconds
	for duration in animation.get("durations", []):
		times.append(int(max(duration, 1)))
	var speed: float = animation.get("fps", DEFAULT_FPS)
	var steps: Array = []
	if times.size() == 0:
		for key in keys:
			steps.append([key, 1.0])
	elif has_durations or times.min() == times.max():
		speed = 1000.0 / times.min()
		for i in range(keys.size()):
			steps.append([keys[i], float(times[i]) / times.min()])
	else:
		var beat: int = _beat(times)
		var end: int = 0
		speed = 1000.0 / beat
		for i in range(keys.size()):
			end += times[i]
			var repeats: int = int(float(end + (beat >> 1)) / beat) - steps.size()
			for _repeat in range(int(max(repeats, 1))):
				steps.append([keys[i], 1.0])
	return {"steps": steps, "speed": speed, "loop": animation.get("loop", true)}


static func same_steps(a: Array, b: Array) -> bool:
	if a.size() != b.size():
		return false
	for i in range(a.size()):
		if a[i][0] != b[i][0] or not is_equal_approx(a[i][1], b[i][1]):
			return false
	return true


## Returns all the animations but those that merely stand for a still picture.
static func played(manifest: Dictionary) -> Array:
	var followers: Dictionary = {}
	for animation in manifest["animations"]:
		followers[animation.get("next", "")] = true
	var list: Array = []
	for animation in manifest["animations"]:
		if followers.has(animation["name"]) or not _is_still(animation):
			list.append(animation)
	return list


static func _is_still(animation: Dictionary) -> bool:
	for property in ["fps", "loop", "next", "durations"]:
		if animation.has(property):
			return false
	var name: String = animation["name"]
	var key: String = animation["frames"][0]
	var alike: bool = key == name or key.get_basename() == name or key == name.get_basename()
	return alike and animation["frames"].size() == 1


static func _beat(times: Array) -> int:
	var divisor: int = 0
	var total: int = 0
	for time in times:
		total += time
		var rest: int = time
		while rest != 0:
			var next: int = divisor % rest
			divisor = rest
			rest = next
	var most_steps: int = REPEATS_PER_FRAME * times.size() + SPARE_REPEATS
	return [divisor, SHORTEST_BEAT, int(float(total) / most_steps)].max()
