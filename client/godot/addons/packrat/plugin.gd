@tool
extends EditorPlugin
## Adds the autoload to the project when the add-on is enabled.


func _enable_plugin() -> void:
	add_autoload_singleton("Packrat", "res://addons/packrat/packrat.gd")


func _disable_plugin() -> void:
	remove_autoload_singleton("Packrat")
