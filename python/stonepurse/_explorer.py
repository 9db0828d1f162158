"""The explorer's server."""

import atexit
import contextlib
import ipaddress
import threading
from typing import Self

from . import _arguments, _native


class Explorer:
    """A server of the explorer's page, from `Solution.serve`. A ``with`` block closes it.

    Attributes:
        url: The page's address.
    """

    def __init__(self, values: _native.Values, host: str, port: int, *, wait: bool) -> None:
        port = _arguments.whole("port", port, most=65_535)
        address = ipaddress.ip_address("127.0.0.1" if host == "localhost" else host)
        self._server = _native.Server(values, address, port)
        self._thread = threading.Thread(target=self._server.run, daemon=True)
        self.url = self._server.url
        if wait:
            print(f"The explorer is at {self.url} (Ctrl-C stops it)", flush=True)
            with contextlib.suppress(KeyboardInterrupt):
                self._server.run()
        else:
            self._thread.start()
            atexit.register(self.close)

    def close(self) -> None:
        """Stop the server, and free its port."""
        atexit.unregister(self.close)
        self._server.stop()
        if self._thread.is_alive():
            self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Explorer at {self.url}>"
