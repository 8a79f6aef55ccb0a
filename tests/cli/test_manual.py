"""The manual: its links lead somewhere, and its tutorial and its example work as they say."""

import os
import re
import subprocess
from pathlib import Path

from harness import CLEW, ROOT, Case, clew_json

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def prose(page):
    return BLOCK.sub("", page.read_text())


def anchors(page):
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)}


class Manual(Case):
    def test_every_link_leads_somewhere_and_every_page_is_linked(self):
        linked = set()
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!https:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = (page.parent / path).resolve() if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))
                    linked.add(target)
        self.assertEqual(set(PAGES) - linked - {ROOT / "README.md"}, set())

    def test_the_source_names_only_pages_that_exist(self):
        for folder in "apps checker engine graph include reports scripts support worlds".split():
            for source in (ROOT / folder).rglob("*.[chmps][pjyh]*"):
                for path in re.findall(r"docs/[\w/-]+\.md", source.read_text()):
                    self.assertIn(ROOT / path, PAGES, source)

    def test_the_tutorial_prints_what_it_shows(self):
        variables = {**os.environ, "PATH": f"{Path(CLEW).parent}:{os.environ['PATH']}"}
        for language, text in BLOCK.findall((ROOT / "docs" / "tutorial.md").read_text()):
            if language == "diff":
                tale = self.folder / "fog-bell.js"
                self.assertIn(text[1:], tale.read_text())
                tale.write_text(tale.read_text().replace(text[1:], ""))
            for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
                run = subprocess.run(command, shell=True, cwd=self.folder, env=variables, capture_output=True, text=True)
                self.assertEqual(run.returncode, int("softlock" in shown), run.stderr)
                self.assertRegex(run.stdout + run.stderr, "(?s)^" + ".*".join(map(re.escape, shown.split("...\n"))))
        self.assertEqual({file.name for file in self.folder.iterdir()}, {"fog-bell.js", "fog-bell.html", "progress.svg", "rooms.svg"})

    def test_the_tale_on_the_page_of_lantern_is_proved(self):
        tale = BLOCK.search((ROOT / "docs" / "formats" / "lantern.md").read_text())[2]
        code, report = clew_json("check", self.write("tale.js", tale))
        self.assertEqual((code, report["win_path"], report["diagnostics"]), (0, ["take key", "go out"], []))
