"""django-storages' S3 storage, made to behave like the folder that it stands in for."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from s3transfer.exceptions import RetriesExceededError
from storages.backends.s3 import S3Storage

from jobs.outages import StorageAway

REFUSED = (401, 403)


@contextmanager
def _failing_like_a_disk() -> Iterator[None]:
    """Jobs wait out StorageAway, and a command shows any OSError as one line."""
    try:
        yield
    except ClientError as error:
        status = error.response["ResponseMetadata"]["HTTPStatusCode"]
        if status in REFUSED:
            raise PermissionError(f"The bucket refuses these keys: {error}") from error
        if status == 404:
            raise FileNotFoundError(f"The bucket lacks it: {error}") from error
        raise StorageAway(f"The bucket failed: {error}") from error
    except (BotoCoreError, Boto3Error, RetriesExceededError) as error:
        raise StorageAway(f"The bucket did not answer: {error}") from error


class Bucket(S3Storage):  # type: ignore[misc]
    file_overwrite = False
    max_memory_size = 8 * 2**20  # of an open file. By default all of it stays in memory
    client_config = Config(
        connect_timeout=5,
        retries={"mode": "standard"},
        # Amazon's newer checksums, which several other servers refuse.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )

    @cached_property
    def connection(self) -> Any:
        """One for all threads, as its `bucket` is already. Each takes megabytes."""
        return super().connection

    @_failing_like_a_disk()
    def create(self) -> None:
        try:
            with _failing_like_a_disk():
                self.connection.meta.client.head_bucket(Bucket=self.bucket_name)
        except FileNotFoundError:
            is_elsewhere = self.region_name != "us-east-1"  # the one region that may not be named
            place = {"CreateBucketConfiguration": {"LocationConstraint": self.region_name}}
            self.bucket.create(**place if is_elsewhere else {})

    @_failing_like_a_disk()
    def _open(self, name: str, mode: str = "rb") -> Any:
        return super()._open(name, mode).open()  # fetched now, so that it fails here

    @_failing_like_a_disk()
    def listdir(self, name: str) -> Any:
        folders, files = super().listdir(name)
        if name and not (folders or files):  # or a lost model would be downloaded as an empty one
            raise FileNotFoundError(errno.ENOENT, "No such folder in the bucket", name)
        return folders, files

    _save = _failing_like_a_disk()(S3Storage._save)
    delete = _failing_like_a_disk()(S3Storage.delete)
    exists = _failing_like_a_disk()(S3Storage.exists)
