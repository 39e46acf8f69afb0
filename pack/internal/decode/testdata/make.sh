#!/bin/sh
# Writes the files in this folder with ImageMagick 6, qoiconv, apngasm, and libjpeg's and libwebp's tools.
# NAME.want.png is what another program makes of NAME, with its frames stacked downwards.
set -eu
cd "$(dirname "$0")"
tmp=$(mktemp -d)
trap 'rm -r "$tmp"' EXIT

convert -size 13x10 xc: -alpha set \
	-channel R -fx 'i/13' -channel G -fx '(2*j+i)/255' -channel B -fx '1-j/11' -channel A -fx 'min(1,(12-i)/5)' +channel \
	-fill 'rgb(200,40,90)' -draw 'rectangle 0,3 12,4' -depth 8 "PNG32:$tmp/1.png"
convert "$tmp/1.png" -roll +2+0 "PNG32:$tmp/2.png"
convert "$tmp/1.png" -roll +5+0 "PNG32:$tmp/3.png"
convert "$tmp/1.png" -alpha off "PNG24:$tmp/solid.png"

# want NAME CONVERT-ARGUMENTS...
want() {
	name=$1
	shift
	convert "$@" -colorspace sRGB -append +repage -strip "PNG32:$name.want.png"
}

# sample NAME CONVERT-ARGUMENTS...
sample() {
	name=$1
	shift
	convert "$@" -strip "$name"
	want "$name" "$name" -auto-orient
}

sample alpha.bmp "$tmp/1.png"
sample colour.bmp "$tmp/solid.png" -define bmp:format=bmp3
sample mapped-rle.bmp "$tmp/solid.png" -colors 20 -type Palette -compress RLE
sample mono.bmp "$tmp/solid.png" -monochrome
sample alpha-rle.tga "$tmp/1.png" -compress RLE -orient top-left
sample mapped.tga "$tmp/solid.png" -colors 20 -type Palette -orient top-left
sample progressive.jpg "$tmp/solid.png" -interlace JPEG -quality 95
sample grey.jpg "$tmp/solid.png" -colorspace Gray -quality 95
sample cmyk.jpg "$tmp/solid.png" -colorspace CMYK -quality 95
sample interlaced.gif "$tmp/solid.png" -resize '17x19!' -colors 16 -interlace GIF

convert -dispose background -delay 4 "$tmp/1.png" -delay 5 "$tmp/2.png" -delay 6 "$tmp/3.png" -loop 0 -colors 16 -layers optimize moving.gif
want moving.gif moving.gif -coalesce

for i in 1 2 3; do echo "delay=$((i + 3))/100" >"$tmp/$i.txt"; done
apngasm "$tmp/moving.png" "$tmp/1.png" "$tmp/2.png" "$tmp/3.png" >/dev/null
mv "$tmp/moving.png" moving.apng
want moving.apng "$tmp/1.png" "$tmp/2.png" "$tmp/3.png"

qoiconv "$tmp/1.png" alpha.qoi
want alpha.qoi "$tmp/1.png"

cwebp -quiet -lossless -exact "$tmp/1.png" -o lossless.webp
cwebp -quiet "$tmp/1.png" -o lossy-alpha.webp
cwebp -quiet -resize 14 9 "$tmp/solid.png" -o lossy.webp
for name in lossless.webp lossy-alpha.webp lossy.webp; do dwebp -quiet "$name" -o "$name.want.png"; done

img2webp -lossless -d 40 "$tmp/1.png" -d 50 "$tmp/2.png" -d 60 "$tmp/3.png" -o moving.webp
cp moving.apng.want.png moving.webp.want.png

dwebp -quiet lossy.webp -ppm -o "$tmp/even.ppm"
dwebp -quiet lossless.webp -ppm -o "$tmp/odd.ppm"
for sampling in 2x2:even 2x2:odd 2x1:odd 1x2:even 4x1:odd; do
	name=chroma-${sampling%:*}-${sampling#*:}.jpg
	cjpeg -quality 95 -sample "${sampling%:*}" -outfile "$name" "$tmp/${sampling#*:}.ppm"
	djpeg -outfile "$tmp/decoded.ppm" "$name"
	want "$name" "$tmp/decoded.ppm"
done
