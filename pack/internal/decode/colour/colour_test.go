package colour

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
	art "github.com/packrat-build/packrat/internal/testkit/testart"
)

// profiles has every kind of curve, and names that mislead.
var profiles = []struct {
	profile Profile
	is      string
}{
	{art.Profile("", art.SRGB, art.SRGBCurve), "sRGB, like sRGB"},
	{art.Profile("", art.SRGB, art.Sampled(563)), "like sRGB"},
	{art.Profile("sRGB", art.SRGB, art.Sampled()), "linear"},
	{art.Profile("", art.Monitor, art.Sampled(0, 65535)), "linear"},
	{art.Profile("sRGB", art.DisplayP3, art.SRGBCurve), "wide"},
	{art.Profile("", art.AdobeRGB, art.Sampled(563)), "wide"},
	{art.Profile("", art.ProPhoto, art.Parametric(0, 1.8)), "wide"},
	{art.Profile("", art.Rec2020, art.Parametric(0, 1)), "wide, linear"},
	{art.Profile("Display P3", art.Monitor, art.Sampled(461)), ""},
	{art.Profile("", art.SRGB, art.Parametric(1, 2, 1.1, -0.1), art.Parametric(2, 2, 1, -0.1, 0.19), art.Parametric(4, 2, 0.9, 0, 0.4, 0.5, 0.19, 0.01)), ""},
	{art.Profile("", art.SRGB, art.SRGBCurve, art.SRGBCurve, art.Sampled(0, 9000, 30000, 65535)), ""},
	{art.Profile("", nil, art.Sampled(461)), ""},
	{art.Profile("", nil, art.Sampled(256)), "linear"},
	{bytes.Replace(art.Profile("", nil, art.Sampled()), []byte("GRAYXYZ "), []byte("GRAYLab "), 1), ""},
}

func TestSpacesAreToldByWhatTheyDo(t *testing.T) {
	for i, c := range profiles {
		s, is := c.profile.Space(), []string(nil)
		for n, holds := range []bool{s.IsSRGB(), s.LooksLikeSRGB(), s.IsWide(), s.IsLinear()} {
			if holds {
				is = append(is, []string{"sRGB", "like sRGB", "wide", "linear"}[n])
			}
		}
		if got := strings.Join(is, ", "); got != c.is {
			t.Errorf("profile %d is %q, want %q", i, got, c.is)
		}
	}
}

func TestProfilesThatMakeNoSenseHaveNoSpace(t *testing.T) {
	for i, p := range []Profile{
		art.Profile("", &art.Primaries{}, art.SRGBCurve),
		art.Profile("", art.SRGB, art.Sampled(0)),
		art.Profile("", art.SRGB, art.Sampled(65535, 0)),
		art.Profile("", art.SRGB, art.Parametric(5, 1, 1, 1, 1, 1, 1, 1)),
		art.Profile("", art.SRGB, art.Parametric(3, 2.4)),
		art.Profile("", art.SRGB, art.SRGBCurve)[:300],
	} {
		if p.Space() != nil {
			t.Errorf("profile %d has one", i)
		}
	}
}

// samples returns every grey, and then random colours, with any alpha but 0.
func samples() (pixels []byte) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range uint32(4096) {
		p := random.Uint32() | 1<<24
		if i < 256 {
			p = p&0xff000000 | i*0x010101
		}
		pixels = binary.LittleEndian.AppendUint32(pixels, p)
	}
	return pixels
}

func converted(p Profile) []byte {
	pixels := samples()
	NewConverter(p.Space()).Row(pixels, pixels)
	return pixels
}

const littleCMS = `
import base64, io, json, sys
from PIL import Image, ImageCms
pixels, *profiles = map(base64.b64decode, json.load(sys.stdin))
picture = Image.frombytes("RGBA", (len(pixels) // 4, 1), pixels)
for profile in profiles:
    source = picture.getchannel("R") if profile[16:20] == b"GRAY" else picture.convert("RGB")
    relative, exact = 1, 0x100
    shown = ImageCms.profileToProfile(source, io.BytesIO(profile), ImageCms.createProfile("sRGB"), relative, "RGB", flags=exact)
    shown.putalpha(picture.getchannel("A"))
    sys.stdout.buffer.write(shown.tobytes())
`

func TestConversionAgreesWithLittleCMS(t *testing.T) {
	const python = "/usr/bin/python3"
	if err := exec.Command(python, "-c", "from PIL import _imagingcms").Run(); err != nil {
		need.Missing(t, "Debian's python3-pil: %v", err)
	}
	input := [][]byte{samples()}
	for _, c := range profiles {
		input = append(input, c.profile)
	}
	text, _ := json.Marshal(input)
	command := exec.Command(python, "-c", littleCMS)
	command.Stdin, command.Stderr = bytes.NewReader(text), t.Output()
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range profiles {
		got, want := converted(c.profile), output[i*len(input[0]):]
		if c.profile.Model() == ModelGrey {
			got = got[:4*256]
		}
		for at := range got {
			if d := int(got[at]) - int(want[at]); d < -1 || d > 1 || at%4 == 3 && d != 0 {
				t.Errorf("profile %d: %v gives %v, want %v", i, input[0][at&^3:][:4], got[at&^3:][:4], want[at&^3:][:4])
				break
			}
		}
	}
}

func TestEveryProcessorGivesTheSameBytes(t *testing.T) {
	sum := crc32.NewIEEE()
	for _, c := range profiles {
		converter := NewConverter(c.profile.Space())
		converter.Deep(0, 0, 0)
		for _, table := range []any{converter.toSRGB, converter.shallow, converter.deep, converter.srgb} {
			if err := binary.Write(sum, binary.BigEndian, table); err != nil {
				t.Fatal(err)
			}
		}
	}
	if got := sum.Sum32(); got != 0x1c8adca5 {
		t.Errorf("the tables have the checksum %#x", got)
	}
}

func TestGreyStaysExactlyAsItIsInDisplayP3(t *testing.T) {
	if got := converted(art.Profile("", art.DisplayP3, art.SRGBCurve)); !bytes.Equal(got[:4*256], samples()[:4*256]) {
		t.Errorf("got %v", got[:4*256])
	}
}

func TestANinePatchsMarksSurviveWideSpaces(t *testing.T) {
	for i, primaries := range []*art.Primaries{art.DisplayP3, art.AdobeRGB, art.ProPhoto, art.Rec2020} {
		c := NewConverter(Profile(art.Profile("", primaries, art.Sampled(563))).Space())
		for _, mark := range []uint32{0xff000000, 0xffffffff, 0xff0000ff} {
			if got := c.Pixel(mark); got != mark {
				t.Errorf("space %d makes %08x of %08x", i, got, mark)
			}
		}
	}
}

func TestSixteenLinearBitsGiveEveryShade(t *testing.T) {
	c := NewConverter(NewSpace(SRGB, Gamma(1)))
	for shade := range uint32(256) {
		light := uint16(math.Round(65535 * SRGBCurve(float64(shade)/255)))
		if got := c.Deep(light, 0, light); got != shade*0x010001 {
			t.Errorf("the shade %d comes back as %06x", shade, got)
		}
	}
}

func TestPower(t *testing.T) {
	for _, y := range []float64{0.1, 1, 1.8, 2.4, 3} {
		for x := 1e-5; x < 2; x *= 1.1 {
			if got, want := power(x, y), math.Pow(x, y); math.Abs(got/want-1) > 1e-11 {
				t.Errorf("%g to the %g is %g, want %g", x, y, got, want)
			}
		}
	}
}

func FuzzProfile(f *testing.F) {
	for _, c := range profiles {
		f.Add([]byte(c.profile))
	}
	f.Add(bytes.Replace(art.Profile("a name long enough to pass for a list of languages", nil, art.SRGBCurve), []byte("desc\x00\x00\x00\x00"), []byte("mluc\x00\x00\x00\x00"), 1))
	f.Fuzz(func(t *testing.T, data []byte) {
		if name := Profile(data).Name(); len(name) > 320 || strings.ContainsAny(name, "\n\x1b") {
			t.Errorf("the name is %q", name)
		}
		if s := Profile(data).Space(); s != nil && NewConverter(s).Pixel(0x80ffffff)>>24 != 0x80 {
			t.Error("alpha has changed")
		}
	})
}

func BenchmarkRow(b *testing.B) {
	c, from := NewConverter(Profile(art.Profile("", art.DisplayP3, art.SRGBCurve)).Space()), samples()
	to := make([]byte, len(from))
	b.SetBytes(int64(len(from)))
	for b.Loop() {
		c.Row(to, from)
	}
}
