"""Writes pictures in many forms, with Pillow and tifffile, into the folder that is its argument.

exact/ and close/ hold files, each beside an .npy file of the values that it must give. In close/ the colours are
converted, so they may be a few levels off. A name says "opacity" if the last channel is that. refused/ has a folder of
files for each message.
"""

import io
import sys
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image, ImageOps

RANDOM = np.random.default_rng(1)
# The sides are odd, and longer than a tile, so that the last strips, tiles and bytes are partly filled.
RGBA = RANDOM.integers(0, 256, (133, 21, 4), np.uint8)
RGB, GREY = RGBA[..., :3], RGBA[..., 0]
WORDS = RANDOM.integers(0, 65536, (133, 21, 13), np.uint16)


def photograph():
    y, x = np.mgrid[:240, :320]
    waves = np.stack([np.sin(x / 9 + y / 17), np.cos(y / 7), np.sin(x * y / 900)], axis=-1)
    return np.uint8(np.clip(128 + 80 * waves + 6 * RANDOM.standard_normal(waves.shape), 0, 255))


PHOTO = photograph()


def by_pillow(pixels, form, mode=None, **options):
    file = io.BytesIO()
    image = Image.fromarray(pixels)
    (image.convert(mode) if mode else image).save(file, form, **options)
    return file.getvalue()


def by_tifffile(*pages, **tags):
    """Each page is an array and its options. `tags` then overwrite those of the first."""
    file = io.BytesIO()
    layout = {key: pages[0][1].pop(key) for key in ("byteorder", "bigtiff") if key in pages[0][1]}
    with tifffile.TiffWriter(file, **layout) as writer:
        for pixels, options in pages:
            writer.write(pixels, metadata=None, **options)
    file.seek(0)
    with tifffile.TiffFile(file) as tiff:
        for name, value in tags.items():
            tiff.pages[0].tags[name].overwrite(value)
    return file.getvalue()


def pillow_reads(content, mode):
    return np.array(ImageOps.exif_transpose(Image.open(io.BytesIO(content))).convert(mode))


def pnm(kind, pixels, white):
    header = f"P{kind}\n# by a scanner 2\n#\n{pixels.shape[1]} {pixels.shape[0]}\n{white}\n".encode()
    if kind > 3:
        return header + pixels.astype(">u2" if white > 255 else "u1").tobytes()
    return header + ("" if kind == 1 else " ").join(map(str, pixels.ravel())).encode() + b"\n"


def pillow_forms():
    modes = {
        "PNG": "1 L LA P RGB RGBA",
        "TIFF": "1 L LA P RGB RGBA",
        "BMP": "1 L P RGB",
        "GIF": "L P",
        "PPM": "1 L RGB",
    }
    modes |= {"JPEG": "L RGB", "WEBP": "RGB RGBA", "JPEG2000": "L RGB RGBA"}
    for form, its_modes in modes.items():
        for mode in its_modes.split():
            content = by_pillow(RGBA if "A" in mode else RGB, form, mode)
            shown = {"1": "L", "P": "RGB"}.get(mode, mode)
            yield f"exact/{mode}{' opacity' * ('A' in mode)}.{form}", content, pillow_reads(content, shown)
    yield "exact/codestream.j2k", by_pillow(RGB, "JPEG2000", no_jp2=True), RGB
    yield "exact/words.png", by_pillow(WORDS[..., 0], "PNG"), WORDS[..., 0]
    for form in "JPEG", "TIFF":
        content = by_pillow(PHOTO, form, "CMYK")
        yield f"close/inks.{form}", content, pillow_reads(content, "RGB")
    for compression in "raw", "tiff_lzw", "packbits", "jpeg":
        for mode in "RGB", "YCbCr":
            content = by_pillow(PHOTO, "TIFF", mode, compression=compression)
            wanted = pillow_reads(content, "RGB") if compression == "jpeg" else PHOTO
            yield f"{'exact' if mode == 'RGB' else 'close'}/{mode} {compression}.tif", content, wanted
    yield "exact/fax.tif", by_pillow(GREY > 99, "TIFF", compression="group4"), (GREY > 99) * 255


def tiff_forms():
    def one(pixels, **options):
        return by_tifffile((pixels, options))

    layouts = {"strips": {"rowsperstrip": 5, "byteorder": ">"}, "tiles": {"tile": (16, 16), "compression": "zlib"}}
    for kind in "u1 i1 u2 i2 u4 i4 i8 f2 f4 f8".split():
        pixels = (WORDS[..., :3] / 65535 if kind[0] == "f" else WORDS[..., :3]).astype(kind)
        for name, layout in layouts.items():
            yield f"exact/{kind} {name}.tif", one(pixels, photometric="rgb", **layout), pixels
            planes = one(pixels.transpose(2, 0, 1), photometric="rgb", planarconfig="separate", **layout)
            yield f"exact/{kind} {name} planes.tif", planes, pixels
    yield "exact/big.tif", one(GREY, bigtiff=True), GREY
    yield "exact/negative.tif", one(GREY, photometric="miniswhite"), 255 - GREY
    for bits in 2, 4, 10, 12:
        values = WORDS[..., 0] >> (16 - bits)
        rows = np.packbits(np.uint8(values[..., None] >> np.arange(bits)[::-1] & 1).reshape(len(values), -1), axis=1)
        content = by_tifffile((rows, {}), BitsPerSample=bits, ImageWidth=values.shape[1])
        yield f"exact/{bits} bits.tif", content, pillow_reads(content, "L") if bits < 8 else values

    yield "exact/infrared.tif", one(RGBA, photometric="rgb", extrasamples=[0]), RGBA
    for bands in 2, 4, 13:
        pixels = WORDS[..., :bands]
        yield f"exact/{bands} bands.tif", one(pixels, photometric="minisblack", planarconfig="contig"), pixels
    content = one(WORDS[..., :5], photometric="rgb", planarconfig="contig", extrasamples=[2, 0])
    yield "exact/opacity before a band.tif", content, WORDS[..., [0, 1, 2, 4, 3]]
    multiplied = np.dstack([np.uint8(RGB * (RGBA[..., 3:] / 255)), RGBA[..., 3]])
    content = one(multiplied, photometric="rgb", extrasamples=[1])
    yield "exact/multiplied by opacity.tif", content, pillow_reads(content, "RGBA")

    overview = RGB[::2, ::2], {"subfiletype": 1}
    mask = GREY > 9, {"subfiletype": 4, "photometric": "mask"}
    yield "exact/overview.tif", by_tifffile((RGB, {}), overview, mask), RGB
    yield "exact/overview first.tif", by_tifffile(overview, (RGB, {})), RGB
    yield "refused/only page/raw.dng", by_tifffile(overview), None
    yield "refused/holds 2 frames/stack.tif", by_tifffile((RGB, {}), (RGB, {}), overview), None
    yield "refused/TIFF with sample format 6/complex.tif", one(GREY.astype("c8")), None
    yield "refused/TIFF with compression 34661/jbig.tif", by_tifffile((GREY, {}), Compression=34661), None
    for turn in range(2, 9):
        exif = Image.Exif()
        exif[274] = turn
        upright = pillow_reads(by_pillow(RGB, "PNG", exif=exif), "RGB")
        yield f"exact/turn {turn}.tif", one(RGB, extratags=[(274, "H", 1, turn)]), upright
        yield f"close/turn {turn} YCbCr.tif", by_pillow(RGB, "TIFF", "YCbCr", tiffinfo={274: turn}), upright
    # L* of 50.2 without colour is the grey 119.
    yield "close/lab.tif", one(np.full_like(RGB, (128, 0, 0)), photometric="cielab"), np.full_like(RGB, 119)


def pnm_forms():
    for white in 1, 15, 63, 100, 255, 1000, 4095, 65535:
        for kind, pixels in (2, WORDS[..., 0]), (3, WORDS[..., :3]), (5, WORDS[..., 0]), (6, WORDS[..., :3]):
            values = np.int32(pixels) % (white + 1)
            content = pnm(kind, values, white)
            yield f"exact/P{kind} {white}.pnm", content, pillow_reads(content, "RGB") if white < 256 else values
            yield f"refused/is cut off/P{kind} {white}.pnm", content[:-9], None
    bits = pnm(1, GREY % 2, "")
    yield "exact/P1.pbm", bits, pillow_reads(bits, "L")
    yield "refused/is cut off/P1.pbm", bits[:-2], None
    yield "refused/above the header's largest/P5.pgm", pnm(5, GREY, 100), None


def jpeg_forms():
    end = b"\xff\xd9"
    on_white = PHOTO.copy()
    on_white[:80] = 255
    kinds = {"coarse": {"quality": 50}, "fine": {"quality": 98, "subsampling": 0}}
    kinds |= {"optimised": {"optimize": True, "quality": 90}, "progressive": {"progressive": True, "quality": 90}}
    for kind, options in kinds.items():
        whole = by_pillow(on_white, "JPEG", **options)
        tables = whole.index(b"\xff\xdb")
        for name, content in {
            "clean": whole,
            "zeros at the end": whole[:-2] + bytes(300) + end,
            "bytes at the end": whole[:-2] + bytes(range(199)) + end,
            "bytes in the header": whole[:tables] + b"stray" + whole[tables:],
            "a video behind": whole + RANDOM.bytes(5000),
        }.items():
            yield f"exact/{kind}, {name}.jpg", content, pillow_reads(whole, "RGB")
        third = len(whole) // 3
        for name, content in {
            "cut": whole[: 2 * third],
            "cut and closed": whole[: 2 * third] + end,
            "cut in the last rows and closed": whole[:-40] + end,
            "cut before the last scan and closed": whole[: whole.rindex(b"\xff\xda")] + end,
            "middle missing": whole[:third] + whole[2 * third :],
            "middle zeroed": whole[:third] + bytes(third) + whole[2 * third :],
            "a sector zeroed": whole[:third] + bytes(512) + whole[third + 512 :],
            "end zeroed": whole[:third].ljust(len(whole), b"\0"),
            "end zeroed and closed": whole[:third].ljust(len(whole), b"\0") + end,
        }.items():
            yield f"refused/is cut off or damaged/{kind}, {name}.jpg", content, None


def other_files():
    for form in "PNG", "TIFF", "BMP", "GIF", "PPM", "WEBP", "JPEG2000":
        whole = by_pillow(PHOTO, form)
        yield f"refused/is cut off/cut.{form}", whole[: len(whole) * 2 // 3], None
    for form, options in ("PNG", {}), ("TIFF", {"compression": "jpeg"}), ("TIFF", {"compression": "tiff_lzw"}):
        whole = by_pillow(PHOTO, form, **options)
        content = whole[:3000] + b"\xff\xd9" * 1000 + whole[5000:]
        yield f"refused/is cut off or damaged/overwritten {options.get('compression')}.{form}", content, None
    yield (
        "refused/holds 2 frames/film.gif",
        by_pillow(RGB, "GIF", save_all=True, append_images=[Image.fromarray(GREY)]),
        None,
    )
    yield "refused/the format PDF/paper.jpg", by_pillow(RGB, "PDF"), None
    drawing = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="5" height="5"/></svg>'
    yield "refused/the format SVG/drawing.jpg", drawing, None
    yield "refused/the format SVG/declared.png", b'<?xml version="1.0"?>\n' + drawing, None
    yield "refused/the format DICOM/scan.dcm", bytes(128) + b"DICM\2\0\0\0", None
    for text in "P1 and P2 were left out", "P5", "BMI of each patient, by visit", "2 2\n1 2\n3 4\n", "1,2\n3,4\n":
        yield f"refused/in no format/{text[:3].strip()}.txt", text.encode(), None


def write_forms(folder):
    for forms in pillow_forms, tiff_forms, pnm_forms, jpeg_forms, other_files:
        for name, content, values in forms():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            if values is not None:
                np.save(f"{path}.npy", np.atleast_3d(values)[None].astype(np.float32, order="C"))


if __name__ == "__main__":
    write_forms(sys.argv[1])
