"""An environment for `harbor run`, on a machine with no container engine."""
import asyncio
import os
import shutil

from harbor.environments.base import BaseEnvironment, ExecResult
from harbor.environments.capabilities import EnvironmentCapabilities
from image import build


class Folder(BaseEnvironment):
    @staticmethod
    def type():
        return "folder"

    @property
    def capabilities(self):
        return EnvironmentCapabilities()

    def _validate_definition(self):
        assert (self.environment_dir / "Dockerfile").is_file()

    async def start(self, force_build):
        self.image = build(self.environment_dir / "Dockerfile", self.environment_dir, os.environ["IMAGES"])
        for name in ("agent", "verifier", "artifacts"):
            self.image.path(f"/logs/{name}").mkdir(parents=True)

    async def stop(self, delete):
        shutil.rmtree(self.image.root)

    async def upload_file(self, source_path, target_path):
        shutil.copy(source_path, self.image.path(target_path))

    async def upload_dir(self, source_dir, target_dir):
        self.image.copy(source_dir, target_dir)

    async def download_file(self, source_path, target_path):
        shutil.copy(self.image.path(source_path), target_path)

    async def download_dir(self, source_dir, target_dir):
        shutil.copytree(self.image.path(source_dir), target_dir, dirs_exist_ok=True)

    async def exec(self, command, cwd=None, env=None, timeout_sec=None, user=None):
        ran = await asyncio.to_thread(self.image.run, ["bash", "-c", command], cwd, env)
        return ExecResult(stdout=ran.stdout, stderr="", return_code=ran.returncode)
