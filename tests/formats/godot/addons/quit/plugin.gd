# Ends the editor once it has imported the pages. It is killed because an orderly exit, --quit
# included, crashes Godot 3.2 whenever a thumbnail is still being made.
tool
extends EditorPlugin


func _enter_tree():
	yield(get_editor_interface().get_resource_filesystem(), "resources_reimported")
	OS.kill(OS.get_process_id())
