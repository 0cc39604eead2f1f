from bench.soak import growing, soak


def test_nothing_grows_under_changes_reloads_and_replugs(tmp_path, jack):
    figures = soak(tmp_path, seconds=30, changes=320, scenes=8)
    # Too short to fill the cache of programs, which the long form does.
    assert growing({key: x for key, x in figures.items() if key[0] != "programs"}) == {}
    assert figures["textures", "GL"][3] > 0
