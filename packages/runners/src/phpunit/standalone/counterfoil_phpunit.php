<?php
// Runs before each PHP program. If that is PHPUnit, its JUnit XML ends up among our reports.

(static function (): void {
    $reports = getenv('COUNTERFOIL_REPORTS');
    $arguments = $_SERVER['argv'] ?? [''];
    if (!$reports || !preg_match('/^phpunit(-[\d.]+)?(\.phar)?$/', basename($arguments[0]))) return;
    if (preg_grep('/^--(version|help|list-\w+|atleast-version|check-version)/', $arguments)) return;
    // A runner that one of the tests starts is not part of the suite.
    putenv('COUNTERFOIL_REPORTS');
    unset($_SERVER['COUNTERFOIL_REPORTS'], $_ENV['COUNTERFOIL_REPORTS']);

    $valueOf = static function (string $flags) use ($arguments): ?string {
        return preg_match("/\\x00(?:$flags)[=\\x00]([^\\x00]+)/", implode("\0", $arguments), $found) ? $found[1] : null;
    };
    $absolute = static function (string $path, string $folder): string {
        return $path[0] === '/' ? $path : "$folder/$path";
    };
    // PHPUnit writes only one such report, so where the project asks for its own, that is copied.
    $theirs = $valueOf('--log-junit');
    $named = $valueOf('-c|--configuration') ?? '.';
    $candidates = [$named, "$named/phpunit.xml", "$named/phpunit.dist.xml", "$named/phpunit.xml.dist"];
    $settings = current(array_filter($candidates, 'is_file'));
    if (!$theirs && $settings && !in_array('--no-logging', $arguments)) {
        $document = new DOMDocument();
        $query = 'string(//logging/junit/@outputFile | //logging/log[@type="junit"]/@target)';
        $path = @$document->load($settings) ? (new DOMXPath($document))->evaluate($query) : '';
        if ($path) $theirs = $absolute($path, dirname($settings));
    }

    $ours = "$reports/phpunit/" . getmypid() . '.xml';
    touch($ours);
    if ($theirs) {
        $theirs = $absolute($theirs, getcwd());
        @unlink($theirs);
        register_shutdown_function(static function () use ($theirs, $ours): void {
            @copy($theirs, $ours);
        });
        return;
    }
    array_splice($arguments, 1, 0, ['--log-junit', $ours]);
    $GLOBALS['argv'] = $_SERVER['argv'] = $arguments;
    $GLOBALS['argc'] = $_SERVER['argc'] = count($arguments);
})();
