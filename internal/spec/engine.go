package spec

// FilterLinear and FilterNearest are the values of EngineOptions.Filter.
const FilterLinear = "linear"

// EngineOptions holds the settings that only manifests express.
type EngineOptions struct {
	Filter string // "nearest" or "linear"; empty leaves it to each format
	Wrap   string // "x", "y" or "xy"; empty when pages do not repeat
	// DefoldFolder is the output folder's path in a Defold project, in which {atlas} stands for
	// the atlas's name. Without it the format "defold" writes no animations.
	DefoldFolder string
}
