"""The diff of several worlds applies, however often and by whatever name a file comes up."""

import shutil
import subprocess

from harness import ROOT, SOFTLOCK, Case, clew


class PatchSeries(Case):
    def fix(self, *worlds):
        diff = clew("check", *worlds, "--fix", cwd=self.folder).stdout
        subprocess.run(["git", "apply"], input=diff, text=True, cwd=self.folder, check=True)
        return diff

    def test_a_file_is_patched_once_under_any_of_its_names(self):
        for name in ("a.js", "b.js"):
            self.write(name, SOFTLOCK.read_bytes())
        (self.folder / "link.js").symlink_to("a.js")
        (self.folder / "here").symlink_to(".")
        diff = self.fix("link.js", "a.js", "b.js", "./a.js", "here/a.js", self.folder / "a.js")
        self.assertEqual([line for line in diff.splitlines() if line.startswith("+++")], ["+++ b/a.js", "+++ b/b.js"])
        self.assertEqual(clew("check", "a.js", "b.js", cwd=self.folder).returncode, 0)

    def make_vault(self, name, needed):
        """One in which the fix is to lock the porch's chute with the item `needed`."""
        vault = shutil.copytree(ROOT / "worlds" / "examples" / "ice-house", self.folder / name)
        for note, item in ((vault / "encounters" / "cutter.md", "lantern"), (vault / "rooms" / "pit.md", "ice-hook")):
            unlit = note.read_text().replace("          state:\n            lit: true\n", "")
            note.write_text(unlit.replace(f"[[{item}]]", f"[[{needed}]]"))

    def test_a_vault_is_patched_once_under_any_of_its_names(self):
        self.make_vault("vault", "ice-hook")
        self.assertEqual(self.fix("vault", "vault/game.md", "./vault/", "--win", "thaw").count("+++ "), 1)
        self.assertEqual(clew("check", "vault", "--win", "thaw", cwd=self.folder).returncode, 0)

    def test_a_second_change_to_a_shared_file_is_left_out_with_a_note(self):
        self.make_vault("one", "ice-hook")
        self.make_vault("two", "flint")
        (self.folder / "two/rooms/porch.md").unlink()
        (self.folder / "two/rooms/porch.md").symlink_to("../../one/rooms/porch.md")
        self.assertIn("the fixes of 'two' are left out", clew("check", "one", "two", "--win", "thaw", "--fix", cwd=self.folder).stderr)
        self.assertEqual(self.fix("one", "two", "--win", "thaw").count("+++ "), 1)
        self.assertEqual(clew("check", "one", "--win", "thaw", cwd=self.folder).returncode, 0)
