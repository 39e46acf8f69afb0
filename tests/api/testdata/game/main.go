// Command game is compiled inside the released commit. It posts what it would draw to the test.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/packrat-build/packrat/client"
)

func main() {
	dist, daemon, report := os.DirFS(os.Args[1]), os.Args[2], os.Args[3]
	atlases := map[string]*client.Atlas{}
	for _, name := range []string{"plain", "slow"} {
		atlas, err := client.Load(dist, name+"/atlas.json")
		if err != nil {
			log.Fatal(err)
		}
		atlases[name] = atlas
	}
	live := client.Follow(daemon, atlases)
	for range time.Tick(20 * time.Millisecond) {
		live.Update()
		screen := draw(atlases)
		if len(live.Problems()) > 0 {
			screen["problem"] = "shown"
		}
		body, _ := json.Marshal(screen)
		response, err := http.Post(report, "application/json", bytes.NewReader(body))
		if err != nil {
			log.Fatal(err)
		}
		response.Body.Close()
	}
}

// draw returns the pixels of each frame in hexadecimal.
func draw(atlases map[string]*client.Atlas) map[string]string {
	screen := map[string]string{}
	for name, atlas := range atlases {
		for _, f := range atlas.Frames() {
			page := atlas.Pages()[f.Page].(*image.NRGBA)
			for y := f.Rect.Min.Y; y < f.Rect.Max.Y; y++ {
				row := page.Pix[page.PixOffset(f.Rect.Min.X, y):][:4*f.Rect.Dx()]
				screen[name+"/"+f.Key] += fmt.Sprintf("%x", row)
			}
		}
	}
	return screen
}
