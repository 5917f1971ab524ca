import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import timm
import torch
from click.testing import CliRunner
from PIL import Image
from safetensors.torch import save_file

from pictolex.cli.main import commands
from pictolex.config.vision import EncoderSettings
from pictolex.errors import PictolexError
from pictolex.storage.digests import hash_file
from pictolex.vision import keys
from pictolex.vision.encoder import Encoder
from pictolex.vision.features import FeatureCache

SETTINGS = EncoderSettings(model="resnet18.a1_in1k", image_size=64, precision="float32")


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("photos"), np.random.default_rng(0)
    for number in range(7):
        noise = Image.fromarray(rng.integers(0, 255, (6, 8, 3), np.uint8))
        noise.resize((80, 60)).save(folder / f"{number}.png")
    return {hash_file(path): path for path in sorted(folder.iterdir())}


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weights")
    FeatureCache(SETTINGS, folder).fetch_weights()
    return folder / "weights"


@pytest.fixture
def cache(tmp_path, weights):
    shutil.copytree(weights, tmp_path / "weights")
    return FeatureCache(SETTINGS, tmp_path, "cpu")


def everything(cache, photos):
    return cache.grids(photos)[range(len(photos))]


@pytest.mark.parametrize(
    ("model", "size", "regions"),
    [
        ("resnet18.a1_in1k", 64, 4),
        ("resnet50.a1_in1k", 64, 4),
        ("vit_small_patch14_dinov2.lvd142m", 56, 4),
    ],
)
def test_features_are_timms_own(model, size, regions, photos, tmp_path):
    settings = EncoderSettings(model=model, image_size=size, grid=2, precision="float32")
    encoder = Encoder(settings, tmp_path, "cpu")
    images = [encoder.read(path) for path in list(photos.values())[:2]]
    is_vit = model.startswith("vit")
    network = timm.create_model(model, pretrained=True, **({"img_size": size} if is_vit else {}))
    mean, std = (torch.tensor(network.pretrained_cfg[key]) for key in ("mean", "std"))

    with torch.no_grad():
        pixels = ((torch.from_numpy(np.stack(images)) / 255 - mean) / std).permute(0, 3, 1, 2)
        grid = network.eval().forward_intermediates(
            pixels, 1, norm=is_vit, intermediates_only=True
        )[0]

    expected = torch.nn.functional.adaptive_avg_pool2d(grid, 2).flatten(2).mT.numpy()
    assert expected.shape[1] == regions
    np.testing.assert_allclose(encoder.encode(images), expected, rtol=2e-3, atol=2e-3)


def test_a_photos_features_do_not_depend_on_its_company(cache, photos, tmp_path):
    together = everything(cache, photos)
    shutil.rmtree(cache.folder)

    cache.fill(dict(list(photos.items())[4:5]))

    np.testing.assert_array_equal(everything(cache, photos), together)
    pooled = cache.pooled(photos)[range(len(photos))]
    np.testing.assert_allclose(pooled, together.mean(1, dtype=float), atol=2e-3)


def test_cached_photos_are_never_read_again(cache, photos, tmp_path):
    expected = everything(cache, photos)

    moved = dict.fromkeys(photos, tmp_path / "gone.png")

    np.testing.assert_array_equal(everything(cache, moved), expected)


@pytest.mark.parametrize("suffix", [".grids", ".json"])
@pytest.mark.parametrize("damage", ["flipped", "cut", "deleted"])
def test_a_damaged_shard_is_rebuilt(cache, photos, suffix, damage):
    expected = everything(cache, photos)
    path = next(cache.folder.glob(f"*{suffix}"))
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.unlink()
    if damage != "deleted":
        path.write_bytes(content[: 100 if damage == "cut" else None])

    np.testing.assert_array_equal(everything(cache, photos), expected)


def test_two_runs_at_once_encode_each_photo_once(cache, photos):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(everything, [cache] * 2, [photos] * 2)

    np.testing.assert_array_equal(first, second)
    assert sum(path.stat().st_size for path in cache.folder.glob("*.grids")) == first.nbytes


def test_a_photo_that_changed_under_the_run_never_enters_the_cache(cache, photos):
    first, second = list(photos)[:2]

    with pytest.raises(PictolexError, match="has changed"):
        cache.grids({first: photos[second]})


def test_pruning_frees_what_is_idle_and_keeps_the_rest(cache, photos):
    items = list(photos.items())
    cache.fill(dict(items[:3]))
    os.utime(next(cache.folder.glob("*.json")), (0, 0))
    cache.fill(dict(items[3:]))

    def command(*arguments):
        return (
            CliRunner()
            .invoke(commands, ["cache", "--dir", str(cache.cache_dir), *arguments])
            .output
        )

    assert "7 photos" in command()
    assert "4 photos" in command("--prune", "30")
    assert len(list(cache.folder.glob("*.grids"))) == 1


def test_a_local_file_gives_the_same_features_and_a_wrong_one_an_error(cache, photos, tmp_path):
    state = timm.create_model(SETTINGS.model, pretrained=True).state_dict()
    torch.save(state, tmp_path / "whole.pth")
    del state["layer4.1.conv2.weight"]
    save_file(state, tmp_path / "lacking.safetensors")
    (tmp_path / "text.pth").write_text("not weights")

    def features(name):
        settings = SETTINGS.model_copy(update={"weights": tmp_path / name})
        return everything(FeatureCache(settings, tmp_path, "cpu"), photos)

    np.testing.assert_array_equal(features("whole.pth"), everything(cache, photos))
    with pytest.raises(PictolexError, match="lacks 1 of the weights"):
        features("lacking.safetensors")
    for name in ("text.pth", "absent.pth"):
        with pytest.raises(PictolexError, match="not readable as weights"):
            features(name)


@pytest.mark.parametrize("model", ["resnet5O", "resnet10t.no_such_weights"])
def test_weights_that_cannot_be_had_are_an_error(model, tmp_path):
    with pytest.raises(PictolexError, match="could not be loaded"):
        FeatureCache(EncoderSettings(model=model), tmp_path).fetch_weights()


def test_the_feature_code_is_a_listed_recipe():
    """After editing it, list the new digest: see `RECIPES`."""
    assert keys.recipe() in keys.RECIPES.values()
