package watch

// notifier posts to an inbox an event for each change to an entry of the folders it was given.
type notifier interface {
	// add starts on a folder whose path holds no links. With inner, folders inside it may follow.
	add(path string, inner bool) error
	// remove does nothing for a path that is not watched, or whose watch went with its folder.
	remove(path string)
	close() error
}
