module github.com/packrat-build/packrat/tests/desktop

go 1.26.0

replace (
	github.com/packrat-build/packrat => ../..
	github.com/packrat-build/packrat/examples/ebitengine => ../../examples/ebitengine
)

require (
	github.com/hajimehoshi/ebiten/v2 v2.10.6
	github.com/packrat-build/packrat v0.0.0-00010101000000-000000000000
	github.com/packrat-build/packrat/examples/ebitengine v0.0.0-00010101000000-000000000000
	golang.org/x/image v0.48.0
)

require (
	github.com/aws/aws-sdk-go-v2 v1.51.1 // indirect
	github.com/aws/smithy-go v1.31.2 // indirect
	github.com/bmatcuk/doublestar/v4 v4.10.7 // indirect
	github.com/ebitengine/gomobile v0.0.0-20260820040257-d11f821a26a6 // indirect
	github.com/ebitengine/hideconsole v1.0.0 // indirect
	github.com/ebitengine/purego v0.11.3 // indirect
	github.com/go-text/typesetting v0.3.5 // indirect
	github.com/gofrs/flock v0.13.2 // indirect
	github.com/klauspost/compress v1.20.5 // indirect
	github.com/pelletier/go-toml/v2 v2.4.3 // indirect
	github.com/zeebo/xxh3 v1.2.1 // indirect
	go.etcd.io/bbolt v1.5.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.44.0 // indirect
	mvdan.cc/sh/v3 v3.15.0 // indirect
)
