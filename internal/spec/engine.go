package spec

// EngineOptions holds the settings that only manifests express.
type EngineOptions struct {
	Filter string // FilterNearest or FilterLinear; empty leaves it to each format
	Wrap   string // "x", "y" or "xy"; empty when pages do not repeat
	// DefoldFolder is the output folder's path in a Defold project, in which {atlas} stands for
	// the atlas's name. Without it the format "defold" writes no animations.
	DefoldFolder string
}
