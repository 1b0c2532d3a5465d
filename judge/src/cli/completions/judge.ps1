Register-ArgumentCompleter -Native -CommandName judge, judge.exe -ScriptBlock {
    param($current, $line, $cursor)
    $words = @($line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object {
        if ($_.Value -is [string]) { $_.Value } else { $_.Extent.Text }
    })
    $arguments = @('completions', 'powershell', '--') + @($words | Select-Object -Skip 1)
    $arguments += ($current -replace '^[''"]|[''"]$') + '_'
    $kind, $offers = & $words[0] @arguments 2>$null
    foreach ($offer in $offers) {
        $word, $meaning = $offer -split "`t"
        $typed = $word
        if ($word -match '[^\w./=-]') {
            $typed = "'$([Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($word))'"
        }
        [Management.Automation.CompletionResult]::new($typed, $word, 'ParameterValue', "$word $meaning")
    }
    if ($kind -eq 'paths' -and $current) {
        [Management.Automation.CompletionCompleters]::CompleteFilename($current)
    } elseif ($kind -ne 'paths' -and -not $offers) {
        # With no offer at all, PowerShell would offer paths.
        ''
    }
}
