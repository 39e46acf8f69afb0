extends Node
## The autoload. It keeps packrat's resources in step with the daemon, except in an exported game.
##
## It holds every such resource from the start, and makes those that appear later. So Godot's cache
## answers each load with a current one, whatever is on disk and whatever has been imported.

## An atlas has been updated. The manifest is packrat's native one, and is not to be edited.
signal changed(atlas, manifest)

const Finder = preload("finder.gd")
const Godot = preload("godot.gd")
# A name that is used as a type has a prefix, since the game's own class of that name would win.
const PackratFollower = preload("follower.gd")

## Whether a daemon is being followed.
var connected: bool = false
## What is wrong at the moment, as lines of text.
var problems: Array = []

var _follower: PackratFollower = null
var _thread: Thread = null


func _init() -> void:
	if not OS.has_feature("editor"):
		return
	var atlases: Dictionary = Finder.new().atlases()
	if atlases.size() == 0:
		_report(false, ["this project has no resource in one of packrat's formats for its Godot"])
		return
	var url: String = OS.get_environment("PACKRAT_URL")
	if url == "" and ProjectSettings.has_setting("packrat/url"):
		url = str(ProjectSettings.get_setting("packrat/url"))
	_follower = PackratFollower.new(self, atlases, url)


func _ready() -> void:
	if _follower != null:
		_thread = Godot.start_thread(_follower, "run")


func _exit_tree() -> void:
	if _thread != null:
		_follower.stop()
		_thread.wait_to_finish()
		_thread = null


# The follower defers its calls of these two, so they come between frames, even in a paused game.
func _apply(atlases: Array, lines: Array) -> void:
	var moved: bool = false
	for atlas in atlases:
		moved = atlas.show() or moved
	if moved:
		_redraw(get_tree().root, {})
	_report(true, lines)
	for atlas in atlases:
		emit_signal("changed", atlas.name, atlas.manifest)
	_follower.resume()


func _report(following: bool, lines: Array) -> void:
	for line in lines:
		if not problems.has(line):
			push_warning("packrat: " + line)
	connected = following
	problems = lines


# A node keeps the rectangles that it drew, and many kinds do not listen to their textures.
func _redraw(node: Node, told: Dictionary) -> void:
	Godot.redraw(node)
	var holder: Resource = Godot.texture_holder(node)
	if holder != null and not told.has(holder):
		told[holder] = true
		holder.emit_signal("changed")
	for child in Godot.children(node):
		_redraw(child, told)
